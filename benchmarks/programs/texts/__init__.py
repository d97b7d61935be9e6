"""Removing near-duplicates from a folder of Parquet files, once for each engine."""
