-- One of the lists of `packedLists`, as a relation with one column named {2}.
SELECT explode(split({1}, chr(30))) AS {2}
