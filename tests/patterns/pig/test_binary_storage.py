"""ParquetLoader, ParquetStorer and BinStorage."""

from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import mrcore as mr

NESTED = """a = FOREACH (GROUP posts BY user) GENERATE group AS user, posts, TOMAP('n', 1) AS m,
    ToDate(86400000L) AS day, (bigdecimal) '1.50' AS price, (group, null) AS t, SUM(posts.score);"""


@pytest.mark.parametrize("place", ["kept", "kept.parquet", "kept.csv"])
def test_parquet_gives_back_names_types_and_values(run, place):
    shown = run(f"{NESTED} DUMP a;")
    load = f"b = LOAD '{place}' USING org.apache.parquet.pig.ParquetLoader();"
    assert run(f"{NESTED} STORE a INTO '{place}' USING ParquetStorer; {load} DUMP b;") == shown
    assert run(f"{load} DUMP b;") == shown
    assert run(f"{load} c = FOREACH b GENERATE user, MAX(posts.score), field_6; DUMP c;") == [
        "(ann,5,7)",
        "(bo,1,1)",
    ]
    (part,) = Path(place).glob("part*")
    assert pq.read_table(part)["day"][0].as_py() == datetime(1970, 1, 2, tzinfo=UTC)


def test_parquet_of_other_programs_loads_with_the_nearest_types(run):
    columns = {
        "small": pa.array([1, None], pa.int8()),
        "huge": pa.array([2**64 - 1, None], pa.uint64()),
        "price": pa.array([Decimal("1.50"), None]),
        "day": pa.array([date(1969, 12, 31), None]),
        "time": pa.array([1_500_000_000, None], pa.timestamp("ns", "Asia/Tokyo")),
        "tags": pa.array([["a", None], None], pa.large_list(pa.large_string())),
        "m": pa.array([[(1, [2.5])], None], pa.map_(pa.int32(), pa.list_(pa.float32()))),
        "raw": pa.array([b"\n[", None]),
        "kind": pa.array(["ale", None]).dictionary_encode(),
    }
    pq.write_table(pa.table(columns), "in.parquet")
    assert run("a = LOAD 'in.parquet' USING parquet.pig.ParquetLoader; DESCRIBE a; DUMP a;") == [
        "a: {small: int,huge: biginteger,price: bigdecimal,day: datetime,time: datetime,"
        "tags: {(item: chararray)},m: map[{(item: float)}],raw: bytearray,kind: chararray}",
        "(1,18446744073709551615,1.50,1969-12-31T00:00:00.000Z,1970-01-01T00:00:01.500Z,"
        "{(a),()},[1#{(2.5)}],",
        "[,ale)",
        "(,,,,,,,,)",
    ]


def test_the_loaders_schema_picks_by_name_and_as_renames_by_position(run):
    run("STORE posts INTO 'kept' USING ParquetStorer();")
    assert run("a = LOAD 'kept' USING ParquetLoader('score:double'); DUMP a;")[0] == "(5.0)"
    renamed = "a = LOAD 'kept' USING ParquetLoader AS (who, n:long); DESCRIBE a; DUMP a;"
    assert run(renamed)[:2] == ["a: {who: chararray,n: long}", "(ann,5)"]
    with pytest.raises(mr.Error, match=r"no field scor\. Did you mean score"):
        run("a = LOAD 'kept' USING ParquetLoader('scor:int'); DUMP a;")
    with pytest.raises(mr.Error, match="needs a schema"):
        run("STORE (LOAD 'posts.tsv') INTO 'other' USING ParquetStorer;")


def test_bin_storage_keeps_values_of_every_type(run):
    stored = f"{NESTED} STORE a INTO 'kept' USING BinStorage();"
    assert run(f"{stored} b = LOAD 'kept' USING BinStorage; DUMP b;") == run(f"{NESTED} DUMP a;")


def test_version_1_of_bin_storage_opens(run):
    values = '[7,"a\\tb",null,["bytearray","ff"],["float",0.5],["bag",[["tuple",[{"k":true}]]]]]'
    Path("old").write_text(f'mrpatterns.BinStorage.1 ["tuple",{values}]\n')
    shown = run("a = LOAD 'old' USING BinStorage; DUMP a;")
    assert shown == ["(7,a\tb,,\ufffd,0.5,{([k#true])})"]


def test_bin_storage_that_pig_wrote_is_refused(run):
    Path("theirs").write_bytes(b"\x01\x02\x03n\x00\x00\x00\x01\n\x00\x00\x00\x07")
    with pytest.raises(mr.Error, match="If Apache Pig wrote this input"):
        run("a = LOAD 'theirs' USING BinStorage; DUMP a;")
