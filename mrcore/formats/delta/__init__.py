"""Delta Lake tables. The driver reads the log, and the workers read the Parquet files it lists."""
