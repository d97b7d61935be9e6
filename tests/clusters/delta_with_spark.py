"""Spark and we take turns at Delta tables. `make test-cluster` sets up a Spark that has Delta."""

import datetime
import decimal

import pyarrow as pa
import pytest

import mrcore as mr
from tests.clusters.servers import spark_session
from tests.core.delta.tables import unordered

NOON = datetime.datetime(2024, 5, 1, 12, 0, 0, 999)
RECORDS = [
    {
        "n": n,
        "k": ["c# 50%", "Côte d’Ivoire", None][n % 3],
        "at": NOON + datetime.timedelta(days=n % 2),
        "utc": (NOON + datetime.timedelta(hours=n)).replace(tzinfo=datetime.UTC),
        "price": decimal.Decimal(n) / 4,
        "user": {"name": f"u{n}", "tags": ["a"] * (n % 3)},
    }
    for n in range(24)
]


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    settings = {
        "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
        "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
        "spark.sql.session.timeZone": "UTC",
        "spark.sql.shuffle.partitions": "1",
        "spark.databricks.delta.snapshotPartitions": "1",
        "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse")),
    }
    folder = tmp_path_factory.mktemp("spark")
    with spark_session(folder, more_settings=settings, own_jvm=True) as session:
        yield session


def by_spark(spark, path, where="true"):
    found = spark.sql(f"select * from delta.`{path}` where {where}")
    return unordered(found.toArrow().to_pylist())


def test_spark_reads_our_table_and_we_read_its_changes(spark, tmp_path):
    first, second = (pa.Table.from_pylist(RECORDS)[start : start + 12] for start in (0, 12))
    mr.from_arrow(first).write(tmp_path, "delta", partition_by=["k", "at"])
    mr.from_arrow(second).write(tmp_path, append=True)
    mr.from_records(RECORDS[1:2]).write(tmp_path, overwrite="partitions")
    records = [record for record in RECORDS if record["n"] % 6 != 1 or record["n"] == 1]
    assert by_spark(spark, tmp_path) == unordered(records)
    latest = "n > 20 and utc = timestamp'2024-05-02 11:00:00.000999'"  # by our statistics
    assert by_spark(spark, tmp_path, latest) == unordered(RECORDS[23:])

    spark.sql(f"update delta.`{tmp_path}` set n = 100 where n = 2")
    spark.sql(f"delete from delta.`{tmp_path}` where n = 3")
    records = [r | {"n": 100} if r["n"] == 2 else r for r in records if r["n"] != 3]
    assert unordered(mr.read(tmp_path).collect()) == unordered(records)


def test_we_read_sparks_deletion_vectors_and_renamed_fields(spark, tmp_path):
    table = f"delta.`{tmp_path}`"
    spark.sql(
        f"""create table {table} using delta partitioned by (k)
        tblproperties (delta.enableDeletionVectors = true, delta.columnMapping.mode = 'id')
        as select id as n, if(id % 2 = 0, 'a %b', 'é') as k, array(struct(id as x)) as items
        from range(1000)"""
    )
    spark.sql(f"update {table} set n = -n where n % 100 = 7")
    spark.sql(f"delete from {table} where n % 10 = 3")
    spark.sql(f"alter table {table} rename column items.element.x to y")
    records = [
        {"n": -n if n % 100 == 7 else n, "k": "é" if n % 2 else "a %b", "items": [{"y": n}]}
        for n in range(1000)
        if n % 10 != 3
    ]
    assert list(tmp_path.rglob("deletion_vector_*"))
    assert unordered(mr.read(tmp_path).collect()) == unordered(records)


def test_we_write_to_sparks_table_with_deletion_vectors(spark, tmp_path):
    table = f"delta.`{tmp_path}`"
    spark.sql(
        f"""create table {table} using delta partitioned by (k)
        tblproperties (delta.enableDeletionVectors = true)
        as select id as n, if(id < 8, 'a %b', 'c') as k from range(0, 10, 1, 1)"""
    )
    spark.sql(f"delete from {table} where n = 3")
    mr.from_records([{"n": 20, "k": "c"}]).write(tmp_path, overwrite="partitions")
    assert sorted(record["n"] for record in mr.read(tmp_path)) == [0, 1, 2, 4, 5, 6, 7, 20]
    mr.from_records([{"n": 4, "k": "c", "m": "new"}]).write(tmp_path, upsert="n", new_fields=True)
    records = [{"n": n, "k": "a %b", "m": None} for n in (0, 1, 2, 5, 6, 7)]
    records += [{"n": 20, "k": "c", "m": None}, {"n": 4, "k": "c", "m": "new"}]
    assert by_spark(spark, tmp_path) == unordered(records) == unordered(mr.read(tmp_path))
    spark.sql(f"delete from {table} where n = 5")
    mr.from_records(records[:1]).write(tmp_path, overwrite="partitions")
    records[1:6] = []
    assert by_spark(spark, tmp_path) == unordered(records) == unordered(mr.read(tmp_path))


def test_a_table_remembers_its_runs_through_sparks_upkeep(spark, tmp_path):
    def append():
        sink = mr.from_records([{"n": 1}, {"n": 2}], splits=2).sink(tmp_path, "delta", append=True)
        mr.Engine.current().run(sink, run_id="once")

    append()
    table = f"delta.`{tmp_path}`"
    spark.sql(f"alter table {table} set tblproperties (delta.checkpointInterval = 1)")
    spark.sql(f"optimize {table}")
    append()
    assert by_spark(spark, tmp_path) == unordered([{"n": 1}, {"n": 2}])
