"""Other people's engines, which place our tasks: Dask, Spark and executors."""
