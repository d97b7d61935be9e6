"""What text formats share: lines, the types of cells, and values as text."""
