"""The user's own Python as tasks: a `Job`'s mapper and reducer, and functions of records."""
