"""The jobs of the `pig` suite, each as a script and with patterns. All read and write TSV."""

from typing import Any

from benchmarks.programs.common import main

LOAD_ORDERS = """
orders = LOAD '$folder/orders.tsv' AS (id:long, customer:long, shop:chararray, quantity:long,
    cents:long, placed:chararray, payment:chararray, note:chararray);
"""
SUMMARISE = """
by_shop = GROUP orders BY shop;
totals = FOREACH by_shop GENERATE group, COUNT(orders), SUM(orders.cents), AVG(orders.quantity);
STORE totals INTO '$out';
"""
JOIN = """
customers = LOAD '$folder/customers.tsv' AS (number:long, name:chararray, country:chararray);
joined = JOIN orders BY customer, customers BY number;
invoices = FOREACH joined GENERATE id, shop, cents, name, country;
STORE invoices INTO '$out';
"""


def script_summarise(folder: str, out: str) -> None:
    from mrpatterns import pig

    pig.run(LOAD_ORDERS + SUMMARISE, {"folder": folder, "out": out})


def script_join(folder: str, out: str) -> None:
    from mrpatterns import pig

    pig.run(LOAD_ORDERS + JOIN, {"folder": folder, "out": out})


def _read(path: str, **types: type) -> Any:
    import mrcore as mr

    return mr.read(path, header=list(types), types=types)


def _orders(folder: str) -> Any:
    types = {"id": int, "customer": int, "shop": str, "quantity": int, "cents": int}
    return _read(f"{folder}/orders.tsv", **types, placed=str, payment=str, note=str)


def patterns_summarise(folder: str, out: str) -> None:
    from mrpatterns.summarization import Average, Count, Sum, Summarize

    summaries = {"orders": Count(), "cents": Sum("cents"), "quantity": Average("quantity")}
    totals = _orders(folder) | Summarize(summaries, by="shop")
    totals.drop("quantity_count").write(out, "tsv", header=False)


def patterns_join(folder: str, out: str) -> None:
    from mrpatterns.joins import ReduceSideJoin

    customers = _read(f"{folder}/customers.tsv", number=int, name=str, country=str)
    joined = ReduceSideJoin("customer", "number")(_orders(folder), customers)
    joined.select("id", "shop", "cents", "name", "country").write(out, "tsv", header=False)


if __name__ == "__main__":
    main(globals())
