"""Input formats: files cut into splits, and the record reader of each format."""
