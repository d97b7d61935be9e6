"""Excel workbooks, which are written and not read."""
