"""The jobs of the `reading` suite. Each imports only its own engine."""

from benchmarks.programs.common import main


def mrpatterns_sum(path: str, out: str) -> None:
    import mrcore as mr
    from mrpatterns.summarization import Average, Sum, Summarize

    summaries = {"price": Sum("price"), "quantity": Average("quantity")}
    totals = mr.read(path) | Summarize(summaries, by="shop")
    # The peers' sums of floats differ in their last digits.
    rounded = totals.with_fields(price_sum=mr.field("price_sum").round(2))
    rounded.select("shop", "price_sum", "quantity_mean").write(out)


def mrpatterns_count(path: str, out: str) -> None:
    import mrcore as mr
    from mrpatterns.summarization import Count

    (mr.read(path) | Count(by="shop")).write(out)


def duckdb_sum(path: str, out: str) -> None:
    import duckdb

    fields = "shop, round(sum(price), 2) as price_sum, avg(quantity) as quantity_mean"
    duckdb.sql(f"select {fields} from '{path}' group by shop").write_parquet(out)


def duckdb_count(path: str, out: str) -> None:
    import duckdb

    query = f"select shop, count(*) as count from '{path}/*.csv' group by shop"
    duckdb.sql(query).write_parquet(out)


def polars_sum(path: str, out: str) -> None:
    import polars as pl

    orders = pl.scan_csv(path) if path.endswith(".csv") else pl.scan_ndjson(path)
    quantity = pl.col("quantity").mean().alias("quantity_mean")
    price = pl.col("price").sum().round(2).alias("price_sum")
    orders.group_by("shop").agg(price, quantity).sink_parquet(out)


def polars_count(path: str, out: str) -> None:
    import polars as pl

    pl.scan_csv(f"{path}/*.csv").group_by("shop").agg(pl.len().alias("count")).sink_parquet(out)


if __name__ == "__main__":
    main(globals())
