"""The questions in patterns, as one would first write them from the SQL.

Tables are joined in the order of the FROM clause, as far as their keys allow, and filtered after
the joins. Nothing is selected early, cached or hinted, and `Join` picks every strategy. Each
function's arguments name the tables that it reads.
"""

import inspect

import mrcore as mr
from benchmarks.programs.ours import engine
from benchmarks.programs.tables import serve
from mrcore import Dataset, Expression, field, when
from mrpatterns.joins import CartesianProduct, Join
from mrpatterns.organization import TotalOrderSort
from mrpatterns.summarization import Average, Count, CountDistinct, MinMaxCount, Sum, Summarize

NET = field("l_extendedprice") * (1 - field("l_discount"))
LATE = field("l_commitdate") < field("l_receiptdate")


def between(name: str, least: object, greatest: object) -> Expression:
    return (field(name) >= least) & (field(name) <= greatest)


def during(name: str, start: str, stop: str) -> Expression:
    return (field(name) >= start) & (field(name) < stop)


def q1(lineitem: Dataset) -> Dataset:
    groups = ["l_returnflag", "l_linestatus"]
    lines = lineitem.filter(field("l_shipdate") <= "1998-09-02")
    lines = lines.with_fields(net=NET, charge=NET * (1 + field("l_tax")))
    sums = {name: Sum(name) for name in ["l_quantity", "l_extendedprice", "net", "charge"]}
    means = {name: Average(f"l_{name}") for name in ["quantity", "extendedprice", "discount"]}
    report = lines | Summarize({**sums, **means, "all": Count()}, by=groups)
    shown = [*(f"{name}_sum" for name in sums), *(f"{name}_mean" for name in means), "all_count"]
    return (report | TotalOrderSort(groups)).select(*groups, *shown)


def q2(
    part: Dataset, partsupp: Dataset, supplier: Dataset, nation: Dataset, region: Dataset
) -> Dataset:
    offers = Join("ps_suppkey", "s_suppkey")(partsupp, supplier)
    offers = Join("s_nationkey", "n_nationkey")(offers, nation)
    offers = Join("n_regionkey", "r_regionkey")(offers, region).filter(field("r_name") == "EUROPE")
    costs = offers | MinMaxCount("ps_supplycost", by="ps_partkey")
    best = Join("ps_partkey")(Join("p_partkey", "ps_partkey")(part, offers), costs).filter(
        (field("p_size") == 15)
        & field("p_type").endswith("BRASS")
        & (field("ps_supplycost") == field("min"))
    )
    shown = best.select(
        "s_acctbal", "s_name", "n_name", "p_partkey", "p_mfgr", "s_address", "s_phone", "s_comment"
    )
    order = ["s_acctbal", "n_name", "s_name", "p_partkey"]
    return (shown | TotalOrderSort(order, descending=[True, False, False, False])).limit(100)


def q3(customer: Dataset, orders: Dataset, lineitem: Dataset) -> Dataset:
    lines = Join("c_custkey", "o_custkey")(customer, orders)
    lines = Join("o_orderkey", "l_orderkey")(lines, lineitem).filter(
        (field("c_mktsegment") == "BUILDING")
        & (field("o_orderdate") < "1995-03-15")
        & (field("l_shipdate") > "1995-03-15")
    )
    revenue = lines.with_fields(net=NET) | Sum(
        "net", by=["l_orderkey", "o_orderdate", "o_shippriority"]
    )
    best = (revenue | TotalOrderSort(["sum", "o_orderdate"], descending=[True, False])).limit(10)
    return best.select("l_orderkey", "sum", "o_orderdate", "o_shippriority")


def q4(orders: Dataset, lineitem: Dataset) -> Dataset:
    late = Join("o_orderkey", "l_orderkey", how="semi")(orders, lineitem.filter(LATE))
    late = late.filter(during("o_orderdate", "1993-07-01", "1993-10-01"))
    return late | Count(by="o_orderpriority") | TotalOrderSort("o_orderpriority")


def q5(
    customer: Dataset,
    orders: Dataset,
    lineitem: Dataset,
    supplier: Dataset,
    nation: Dataset,
    region: Dataset,
) -> Dataset:
    lines = Join("c_custkey", "o_custkey")(customer, orders)
    lines = Join("o_orderkey", "l_orderkey")(lines, lineitem)
    lines = Join(["l_suppkey", "c_nationkey"], ["s_suppkey", "s_nationkey"])(lines, supplier)
    lines = Join("s_nationkey", "n_nationkey")(lines, nation)
    lines = Join("n_regionkey", "r_regionkey")(lines, region).filter(
        (field("r_name") == "ASIA") & during("o_orderdate", "1994-01-01", "1995-01-01")
    )
    revenue = lines.with_fields(net=NET) | Sum("net", by="n_name")
    return revenue | TotalOrderSort("sum", descending=True)


def q6(lineitem: Dataset) -> Dataset:
    lines = lineitem.filter(
        during("l_shipdate", "1994-01-01", "1995-01-01")
        & between("l_discount", 0.05, 0.07)
        & (field("l_quantity") < 24)
    )
    return lines.with_fields(saved=field("l_extendedprice") * field("l_discount")) | Sum("saved")


def q7(
    supplier: Dataset, lineitem: Dataset, orders: Dataset, customer: Dataset, nation: Dataset
) -> Dataset:
    lines = Join("s_suppkey", "l_suppkey")(supplier, lineitem)
    lines = Join("l_orderkey", "o_orderkey")(lines, orders)
    lines = Join("o_custkey", "c_custkey")(lines, customer)
    lines = Join("s_nationkey", "n_nationkey")(lines, nation)
    lines = Join("c_nationkey", "n_nationkey")(lines, nation)
    seller, buyer = field("n_name"), field("n_name_right")
    lines = lines.filter(
        ((seller == "FRANCE") & (buyer == "GERMANY") | (seller == "GERMANY") & (buyer == "FRANCE"))
        & between("l_shipdate", "1995-01-01", "1996-12-31")
    )
    groups = ["n_name", "n_name_right", "year"]
    volumes = lines.with_fields(year=field("l_shipdate").year(), net=NET)
    return volumes | Sum("net", by=groups) | TotalOrderSort(groups)


def q8(
    part: Dataset,
    lineitem: Dataset,
    supplier: Dataset,
    orders: Dataset,
    customer: Dataset,
    nation: Dataset,
    region: Dataset,
) -> Dataset:
    lines = Join("p_partkey", "l_partkey")(part, lineitem)
    lines = Join("l_suppkey", "s_suppkey")(lines, supplier)
    lines = Join("l_orderkey", "o_orderkey")(lines, orders)
    lines = Join("o_custkey", "c_custkey")(lines, customer)
    lines = Join("c_nationkey", "n_nationkey")(lines, nation)
    lines = Join("s_nationkey", "n_nationkey")(lines, nation)
    lines = Join("n_regionkey", "r_regionkey")(lines, region).filter(
        (field("r_name") == "AMERICA")
        & between("o_orderdate", "1995-01-01", "1996-12-31")
        & (field("p_type") == "ECONOMY ANODIZED STEEL")
    )
    volumes = lines.with_fields(
        year=field("o_orderdate").year(),
        net=NET,
        brazil=when(field("n_name_right") == "BRAZIL", NET).otherwise(0),
    )
    sums = volumes | Summarize({"brazil": Sum("brazil"), "all": Sum("net")}, by="year")
    shares = sums.with_fields(share=field("brazil_sum") / field("all_sum"))
    return shares.select("year", "share") | TotalOrderSort("year")


def q9(
    part: Dataset,
    lineitem: Dataset,
    supplier: Dataset,
    partsupp: Dataset,
    orders: Dataset,
    nation: Dataset,
) -> Dataset:
    lines = Join("p_partkey", "l_partkey")(part, lineitem)
    lines = Join("l_suppkey", "s_suppkey")(lines, supplier)
    lines = Join(["l_suppkey", "l_partkey"], ["ps_suppkey", "ps_partkey"])(lines, partsupp)
    lines = Join("l_orderkey", "o_orderkey")(lines, orders)
    lines = Join("s_nationkey", "n_nationkey")(lines, nation)
    profits = lines.filter(field("p_name").contains("green")).with_fields(
        year=field("o_orderdate").year(), profit=NET - field("ps_supplycost") * field("l_quantity")
    )
    groups = ["n_name", "year"]
    return profits | Sum("profit", by=groups) | TotalOrderSort(groups, descending=[False, True])


def q10(customer: Dataset, orders: Dataset, lineitem: Dataset, nation: Dataset) -> Dataset:
    lines = Join("c_custkey", "o_custkey")(customer, orders)
    lines = Join("o_orderkey", "l_orderkey")(lines, lineitem)
    lines = Join("c_nationkey", "n_nationkey")(lines, nation).filter(
        during("o_orderdate", "1993-10-01", "1994-01-01") & (field("l_returnflag") == "R")
    )
    groups = ["c_custkey", "c_name", "c_acctbal", "c_phone", "n_name", "c_address", "c_comment"]
    lost = lines.with_fields(net=NET) | Sum("net", by=groups)
    return (lost | TotalOrderSort("sum", descending=True)).limit(20)


def q11(partsupp: Dataset, supplier: Dataset, nation: Dataset) -> Dataset:
    stock = Join("ps_suppkey", "s_suppkey")(partsupp, supplier)
    stock = Join("s_nationkey", "n_nationkey")(stock, nation).filter(field("n_name") == "GERMANY")
    stock = stock.with_fields(value=field("ps_supplycost") * field("ps_availqty"))
    parts = CartesianProduct()(stock | Sum("value", by="ps_partkey"), stock | Sum("value"))
    large = parts.filter(field("sum") > field("sum_right") * 0.0001).select("ps_partkey", "sum")
    return large | TotalOrderSort(["sum", "ps_partkey"], descending=[True, False])


def q12(orders: Dataset, lineitem: Dataset) -> Dataset:
    lines = Join("o_orderkey", "l_orderkey")(orders, lineitem).filter(
        field("l_shipmode").isin(["MAIL", "SHIP"])
        & LATE
        & (field("l_shipdate") < field("l_commitdate"))
        & during("l_receiptdate", "1994-01-01", "1995-01-01")
    )
    urgent = field("o_orderpriority").isin(["1-URGENT", "2-HIGH"])
    lines = lines.with_fields(high=when(urgent, 1).otherwise(0), low=when(~urgent, 1).otherwise(0))
    counts = lines | Summarize({"high": Sum("high"), "low": Sum("low")}, by="l_shipmode")
    return counts | TotalOrderSort("l_shipmode")


def q13(customer: Dataset, orders: Dataset) -> Dataset:
    plain = orders.filter(~field("o_comment").matches("special.*requests"))
    placed = Join("c_custkey", "o_custkey", how="left")(customer, plain)
    placed = placed.with_fields(order=when(field("o_orderkey").is_null(), 0).otherwise(1))
    counts = placed | Sum("order", by="c_custkey")
    return counts | Count(by="sum") | TotalOrderSort(["count", "sum"], descending=True)


def q14(lineitem: Dataset, part: Dataset) -> Dataset:
    lines = Join("l_partkey", "p_partkey")(lineitem, part)
    lines = lines.filter(during("l_shipdate", "1995-09-01", "1995-10-01")).with_fields(
        net=NET, promoted=when(field("p_type").startswith("PROMO"), NET).otherwise(0)
    )
    sums = lines | Summarize({"promoted": Sum("promoted"), "all": Sum("net")})
    return sums.with_fields(share=100 * field("promoted_sum") / field("all_sum")).select("share")


def q15(supplier: Dataset, lineitem: Dataset) -> Dataset:
    lines = lineitem.filter(during("l_shipdate", "1996-01-01", "1996-04-01"))
    revenue = lines.with_fields(net=NET) | Sum("net", by="l_suppkey")
    suppliers = Join("s_suppkey", "l_suppkey")(supplier, revenue)
    best = Join("sum", "max")(suppliers, revenue | MinMaxCount("sum"))
    return best.select("s_suppkey", "s_name", "s_address", "s_phone", "sum") | TotalOrderSort(
        "s_suppkey"
    )


def q16(partsupp: Dataset, part: Dataset, supplier: Dataset) -> Dataset:
    offers = Join("ps_partkey", "p_partkey")(partsupp, part).filter(
        (field("p_brand") != "Brand#45")
        & ~field("p_type").startswith("MEDIUM POLISHED")
        & field("p_size").isin([49, 14, 23, 45, 19, 3, 36, 9])
    )
    blamed = supplier.filter(field("s_comment").matches("Customer.*Complaints"))
    offers = Join("ps_suppkey", "s_suppkey", how="anti")(offers, blamed)
    groups = ["p_brand", "p_type", "p_size"]
    counts = offers | CountDistinct("ps_suppkey", by=groups)
    return counts | TotalOrderSort(["count", *groups], descending=[True, False, False, False])


def q17(lineitem: Dataset, part: Dataset) -> Dataset:
    usual = lineitem | Average("l_quantity", by="l_partkey")
    lines = Join("l_partkey")(Join("l_partkey", "p_partkey")(lineitem, part), usual).filter(
        (field("p_brand") == "Brand#23")
        & (field("p_container") == "MED BOX")
        & (field("l_quantity") < 0.2 * field("mean"))
    )
    return (lines | Sum("l_extendedprice")).with_fields(sum=field("sum") / 7)


def q18(customer: Dataset, orders: Dataset, lineitem: Dataset) -> Dataset:
    large = (lineitem | Sum("l_quantity", by="l_orderkey")).filter(field("sum") > 300)
    lines = Join("c_custkey", "o_custkey")(customer, orders)
    lines = Join("o_orderkey", "l_orderkey")(lines, lineitem)
    lines = Join("o_orderkey", "l_orderkey", how="semi")(lines, large)
    groups = ["c_name", "c_custkey", "o_orderkey", "o_orderdate", "o_totalprice"]
    order = TotalOrderSort(["o_totalprice", "o_orderdate"], descending=[True, False])
    return (lines | Sum("l_quantity", by=groups) | order).limit(100)


def q19(lineitem: Dataset, part: Dataset) -> Dataset:
    def kind(brand: str, containers: list[str], quantity: int, size: int) -> Expression:
        return (
            (field("p_brand") == brand)
            & field("p_container").isin(containers)
            & between("l_quantity", quantity, quantity + 10)
            & between("p_size", 1, size)
            & field("l_shipmode").isin(["AIR", "AIR REG"])
            & (field("l_shipinstruct") == "DELIVER IN PERSON")
        )

    lines = Join("l_partkey", "p_partkey")(lineitem, part).filter(
        kind("Brand#12", ["SM CASE", "SM BOX", "SM PACK", "SM PKG"], 1, 5)
        | kind("Brand#23", ["MED BAG", "MED BOX", "MED PKG", "MED PACK"], 10, 10)
        | kind("Brand#34", ["LG CASE", "LG BOX", "LG PACK", "LG PKG"], 20, 15)
    )
    return lines.with_fields(net=NET) | Sum("net")


def q20(
    supplier: Dataset, nation: Dataset, partsupp: Dataset, part: Dataset, lineitem: Dataset
) -> Dataset:
    forest = part.filter(field("p_name").startswith("forest"))
    lines = lineitem.filter(during("l_shipdate", "1994-01-01", "1995-01-01"))
    shipped = lines | Sum("l_quantity", by=["l_partkey", "l_suppkey"])
    stock = Join("ps_partkey", "p_partkey", how="semi")(partsupp, forest)
    stock = Join(["ps_partkey", "ps_suppkey"], ["l_partkey", "l_suppkey"])(stock, shipped)
    excess = stock.filter(field("ps_availqty") > 0.5 * field("sum"))
    suppliers = Join("s_nationkey", "n_nationkey")(supplier, nation)
    suppliers = Join("s_suppkey", "ps_suppkey", how="semi")(suppliers, excess)
    canadian = suppliers.filter(field("n_name") == "CANADA")
    return canadian.select("s_name", "s_address") | TotalOrderSort("s_name")


def q21(supplier: Dataset, lineitem: Dataset, orders: Dataset, nation: Dataset) -> Dataset:
    suppliers = CountDistinct("l_suppkey", by="l_orderkey")
    shared = (lineitem | suppliers).filter(field("count") > 1)
    one_late = (lineitem.filter(LATE) | suppliers).filter(field("count") == 1)
    lines = Join("s_suppkey", "l_suppkey")(supplier, lineitem)
    lines = Join("l_orderkey", "o_orderkey")(lines, orders)
    lines = Join("s_nationkey", "n_nationkey")(lines, nation)
    lines = Join("l_orderkey", how="semi")(lines, shared)
    lines = Join("l_orderkey", how="semi")(lines, one_late).filter(
        (field("o_orderstatus") == "F") & LATE & (field("n_name") == "SAUDI ARABIA")
    )
    waits = lines | Count(by="s_name")
    return (waits | TotalOrderSort(["count", "s_name"], descending=[True, False])).limit(100)


def q22(customer: Dataset, orders: Dataset) -> Dataset:
    chosen = customer.with_fields(code=field("c_phone")[:2])
    chosen = chosen.filter(field("code").isin(["13", "31", "23", "29", "30", "18", "17"]))
    usual = chosen.filter(field("c_acctbal") > 0) | Average("c_acctbal")
    rich = CartesianProduct()(chosen, usual).filter(field("c_acctbal") > field("mean"))
    idle = Join("c_custkey", "o_custkey", how="anti")(rich, orders)
    report = idle | Summarize({"all": Count(), "balance": Sum("c_acctbal")}, by="code")
    return report | TotalOrderSort("code")


def answer(question: int, folder: str) -> Dataset:
    function = globals()[f"q{question}"]
    tables = inspect.signature(function).parameters
    result: Dataset = function(*(mr.read(f"{folder}/{name}.parquet") for name in tables))
    return result


def run(question: str, folder: str, out: str) -> None:
    answer(int(question), folder).write(out, format="parquet")


if __name__ == "__main__":
    with engine():
        serve(run)
