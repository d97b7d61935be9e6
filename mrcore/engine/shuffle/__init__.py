"""The shuffle: combine, partition, sort, spill and merge, within the memory budget."""
