# How Databricks Apps starts Headwater. It runs node itself, not npm, so that the signal to stop reaches the server.
command: [node, dist/headwater.js, serve]

# For an app that is deployed by hand. The bundle sets these from the variables of databricks.yml.
env:
  - { name: DATABRICKS_WAREHOUSE_ID, valueFrom: sql-warehouse }
  - { name: HEADWATER_SIGN_IN, value: apps }
  - { name: HEADWATER_SCHEMA, value: main.headwater }
  - { name: HEADWATER_ADMIN_GROUP, value: headwater-admins }
  - { name: HEADWATER_ACCESS_FILE, value: access.yaml }
  - { name: HEADWATER_SOURCE_CATALOGS, value: system }
  - { name: HEADWATER_SYNC_MINUTES, value: '2' }
  - { name: HEADWATER_SYNC_BY, value: app }
  - { name: HEADWATER_MCP, value: 'off' }
