"""The 22 questions of TPC-H, with the standard's validation parameters, once for each engine."""

TABLES = ["customer", "lineitem", "nation", "orders", "part", "partsupp", "region", "supplier"]
