sources:
  - name: landing
    schema: main
    tables:
      - name: keepers
        identifier: raw_keepers
        columns:
          - name: email
            config:
              meta: { pii: email_address }
groups:
  - name: honey
    owner: { email: honey@example.com }
models:
  - name: keepers
    columns:
      - name: email
        data_tests:
          - not_null:
              config: { severity: warn }
  - name: yields
    description: Honey by keeper.
    config: { group: honey, tags: [nightly] }
    columns:
      - name: contact
        description: Where to write.
        data_tests: [not_null]
  - name: days
    columns:
      - name: kg
        data_tests: [not_null]
exposures:
  - name: season
    label: The season
    type: dashboard
    owner: { name: Sales }
    depends_on: [ref('yields')]
