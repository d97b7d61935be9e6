"""Every strategy against DuckDB, on the real dumps and the sample."""

import functools

import duckdb
import pytest

import mrcore as mr
from mrpatterns.joins import CartesianProduct
from mrpatterns.stackexchange import Site
from tests.patterns.joins.reference import CASES, HOWS, run
from tests.support import SITES, site_folder

SQL = {how: f"{how} JOIN r ON l.Key = r.Id" for how in HOWS}
SQL["exclusive"] = SQL["full"] + " WHERE l.Id IS NULL OR r.Id IS NULL"


@functools.cache
def tables(name):
    site = Site(site_folder(name))
    # One of the sites has no Users table.
    key, table = ("PostId", "posts") if name == "dba.meta-2024" else ("UserId", "users")
    comments = site.comments.select("Id", key, "Text", "CreationDate").rename({key: "Key"})
    sides = comments, getattr(site, table).select("Id", "CreationDate")
    return *sides, *(run(side).outputs[0].to_arrow() for side in sides)


@functools.cache
def answer(name, query):
    with duckdb.connect(config={"threads": 1}) as database:
        database.register("l", tables(name)[2])
        database.register("r", tables(name)[3])
        return ordered(database.sql(query).to_arrow_table())


def ordered(table):
    table = table.rename_columns([str(at) for at in range(table.num_columns)])
    return table.sort_by([(name, "ascending") for name in table.schema.names])


@pytest.mark.parametrize("name", SITES)
@pytest.mark.parametrize(("strategy", "how"), CASES)
def test_comments_with_their_users_or_posts(name, strategy, how):
    joined = strategy("Key", "Id", how=how)(*tables(name)[:2])
    found = ordered(run(joined, partitions=3).outputs[0].to_arrow())
    assert found == answer(name, f"SELECT * FROM l {SQL[how]}").cast(found.schema)


@pytest.mark.parametrize("name", ["sample", "arabic-2015"])
def test_pairs_of_comments_and_users_who_came_later(name):
    comments, users = (side.select("Id", "CreationDate") for side in tables(name)[:2])
    later = mr.field("CreationDate") < mr.field("CreationDate_right")
    pairs = CartesianProduct(where=later)(comments, users).select("Id", "Id_right")
    query = "SELECT l.Id, r.Id AS other FROM l, r WHERE l.CreationDate < r.CreationDate"
    assert ordered(run(pairs).outputs[0].to_arrow()) == answer(name, query)
