"""Delta Lake tables. The workers write Parquet files, and the driver commits them to the log."""

from mrcore.writers.delta.sink import DeltaSink

__all__ = ["DeltaSink"]
