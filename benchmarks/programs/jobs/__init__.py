"""Six textbook jobs from a text file to Parquet: as a `Job`, and as loops written by hand."""
