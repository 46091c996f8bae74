-- A group's records as one text, in order: fields apart by U+001F, records by U+001E. See lib/store/packed.ts.
array_join(sort_array(collect_set({1})), chr(30))
