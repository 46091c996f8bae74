# Headwater on Databricks Apps. The steps are in docs/deployment.md.
bundle:
  name: headwater

# `headwater bundle` writes a job that syncs and an alert on its heartbeat here; see docs/sync.md.
include: [workflows/*.yml]

variables:
  warehouse_id:
    description: The SQL warehouse that syncs, and that is asked what each person may see.
  schema:
    description: The catalog.schema of the store. Give it a schema of its own.
    default: main.headwater
  admin_group:
    description: The account group whose members are Headwater's admins.
    default: headwater-admins
  user_group:
    description: Who may open the app. Each sees what Unity Catalog shows them.
    default: users
  source_catalogs:
    description: Where the system tables are, or curated views of them.
    default: system
  sync_minutes:
    description: The minutes from one pass to the next, which decides most of the cost.
    default: '2'
  sync_by:
    description: Who polls the system tables, `app` or `job`. The job's own file makes it `job`.
    default: app
  mcp:
    description: Whether agents may ask by MCP, `on` or `off`. An agent may be outside the account.
    default: 'off'

resources:
  apps:
    headwater:
      name: headwater
      description: Column-level lineage of Unity Catalog
      source_code_path: .
      user_api_scopes: [sql]
      permissions:
        - { group_name: '${var.user_group}', level: CAN_USE }
      resources:
        - name: sql-warehouse
          sql_warehouse: { id: '${var.warehouse_id}', permission: CAN_USE }
      config:
        # This takes the place of the list in app.yaml, which cannot use variables.
        env:
          - { name: DATABRICKS_WAREHOUSE_ID, value_from: sql-warehouse }
          - { name: HEADWATER_SIGN_IN, value: apps }
          - { name: HEADWATER_SCHEMA, value: '${var.schema}' }
          - { name: HEADWATER_ADMIN_GROUP, value: '${var.admin_group}' }
          - { name: HEADWATER_ACCESS_FILE, value: access.yaml }
          - { name: HEADWATER_SOURCE_CATALOGS, value: '${var.source_catalogs}' }
          - { name: HEADWATER_SYNC_MINUTES, value: '${var.sync_minutes}' }
          - { name: HEADWATER_SYNC_BY, value: '${var.sync_by}' }
          - { name: HEADWATER_MCP, value: '${var.mcp}' }

targets:
  prod:
    default: true
