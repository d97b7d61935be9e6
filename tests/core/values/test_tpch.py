"""TPC-H's questions 1, 6 and 9, written plainly, on the standard tables with their decimals."""

import datetime as dt
import shutil
import subprocess
import sysconfig

import duckdb
import pytest

import mrcore as mr
from mrcore import field
from mrpatterns.joins import Join
from mrpatterns.organization import TotalOrderSort
from mrpatterns.summarization import Average, Count, Sum, Summarize

price, discount = field("l_extendedprice"), field("l_discount")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tpch")
    program = shutil.which("tpchgen-cli", path=sysconfig.get_path("scripts"))
    subprocess.run([program, "parquet", "-s", "0.002", "--output-dir", folder], check=True)
    return folder


@pytest.fixture
def table(folder):
    with mr.Engine(backend="inline", partitions=3):
        yield lambda name: mr.read(folder / f"{name}.parquet")


@pytest.fixture
def sql(folder):
    with duckdb.connect() as database:
        for file in folder.glob("*.parquet"):
            database.read_parquet(str(file)).create_view(file.stem)
        yield lambda query: database.sql(query).fetchall()


def rows(dataset, *names):
    return [tuple(record.values()) for record in dataset.select(*names)]


def test_pricing_summary(table, sql):
    groups = ["l_returnflag", "l_linestatus"]
    shipped = table("lineitem").filter(
        field("l_shipdate") <= dt.date(1998, 12, 1) - dt.timedelta(days=90)
    )
    lines = shipped.with_fields(
        net=price * (1 - discount), charge=price * (1 - discount) * (1 + field("l_tax"))
    )
    sums = {name: Sum(name) for name in ["l_quantity", "l_extendedprice", "net", "charge"]}
    means = {
        "a": Average("l_quantity"),
        "b": Average("l_extendedprice"),
        "c": Average("l_discount"),
    }
    report = lines | Summarize(sums | means | {"all": Count()}, by=groups) | TotalOrderSort(groups)
    expected = sql("""
        SELECT l_returnflag, l_linestatus, sum(l_quantity), sum(l_extendedprice),
            sum(l_extendedprice * (1 - l_discount)),
            sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)), count(*),
            avg(l_quantity), avg(l_extendedprice), avg(l_discount)
        FROM lineitem WHERE l_shipdate <= DATE '1998-12-01' - INTERVAL 90 DAY
        GROUP BY ALL ORDER BY ALL
    """)
    exact = rows(report, *groups, *(f"{name}_sum" for name in sums), "all_count")
    assert len(exact) == 4 and exact == [row[:7] for row in expected]
    averages = rows(report, "a_mean", "b_mean", "c_mean")
    assert averages == [pytest.approx(row[7:], rel=1e-15) for row in expected]


@pytest.mark.parametrize(
    "discounted",
    [
        (discount >= 0.05) & (discount <= 0.07),
        mr.Expression.parse("0.06 - 0.01 <= l_discount <= 0.06 + 0.01"),
    ],
    ids=repr,
)
def test_forecasting_revenue_change(table, sql, discounted):
    in_1994 = (field("l_shipdate") >= "1994-01-01") & (field("l_shipdate") < "1995-01-01")
    lines = table("lineitem").filter(in_1994 & discounted & (field("l_quantity") < 24))
    expected = sql("""
        SELECT sum(l_extendedprice * l_discount) FROM lineitem
        WHERE l_shipdate >= DATE '1994-01-01' AND l_shipdate < DATE '1995-01-01'
            AND l_discount BETWEEN 0.06 - 0.01 AND 0.06 + 0.01 AND l_quantity < 24
    """)
    revenue = lines.with_fields(revenue=price * discount) | Sum("revenue")
    assert expected[0][0] > 0 and rows(revenue, "sum") == expected


def test_product_type_profit(table, sql):
    green = table("part").filter(field("p_name").contains("green"))
    lines = Join("l_partkey", "p_partkey")(table("lineitem"), green)
    lines = Join(["l_partkey", "l_suppkey"], ["ps_partkey", "ps_suppkey"])(lines, table("partsupp"))
    lines = Join("l_suppkey", "s_suppkey")(lines, table("supplier"))
    lines = Join("l_orderkey", "o_orderkey")(lines, table("orders"))
    lines = Join("s_nationkey", "n_nationkey")(lines, table("nation"))
    profits = lines.with_fields(
        year=field("o_orderdate").year(),
        amount=price * (1 - discount) - field("ps_supplycost") * field("l_quantity"),
    )
    report = profits | Sum("amount", by=["n_name", "year"])
    report |= TotalOrderSort(["n_name", "year"], descending=[False, True])
    expected = sql("""
        SELECT n_name, year(o_orderdate) AS year,
            sum(l_extendedprice * (1 - l_discount) - ps_supplycost * l_quantity)
        FROM part, supplier, lineitem, partsupp, orders, nation
        WHERE s_suppkey = l_suppkey AND ps_suppkey = l_suppkey AND ps_partkey = l_partkey
            AND p_partkey = l_partkey AND o_orderkey = l_orderkey AND s_nationkey = n_nationkey
            AND p_name LIKE '%green%'
        GROUP BY ALL ORDER BY n_name, year DESC
    """)
    assert len(expected) > 50 and rows(report, "n_name", "year", "sum") == expected
