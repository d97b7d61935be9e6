"""The built-in functions, which `table.py` lists, and the user's own in Python."""
