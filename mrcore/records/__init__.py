"""Records in Arrow batches: their types, keys, groups and expressions."""
