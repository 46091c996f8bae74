-- `foldCase` in lib/model/names.ts.
replace(lower(replace({1}, 'İ', 'i')), 'ς', 'σ')
