-- `isCatalogName` in lib/model/names.ts.
(NOT startswith({1}, '/') AND NOT contains({1}, ':'))
