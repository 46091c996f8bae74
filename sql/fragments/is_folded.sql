-- Whether a write's key or a statement's id is one that pruning made.
startswith({1}, 'folded:')
