-- A table's name from the three parts that a listing gives.
({1} || '.' || {2} || '.' || table_name)
