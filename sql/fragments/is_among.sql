-- Whether a name is in a list that is separated by `/`.
({1} <> '' AND array_contains(split({2}, '/'), {1}))
