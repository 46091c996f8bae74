apiary:
  target: local
  outputs:
    local:
      type: duckdb
      path: farm.duckdb
