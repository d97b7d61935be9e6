"""Records in Arrow batches: their types, their values in Python, and expressions."""
