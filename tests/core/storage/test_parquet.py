"""Reading and writing Parquet."""

from datetime import datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import mrcore as mr
from mrcore.engine.attempt import Attempt
from mrcore.errors import Error, InputError
from mrcore.formats.files.splits import BATCH_BYTES
from mrcore.formats.reading import open_source
from tests.core.storage.direct import read, records, write


@pytest.fixture
def path(tmp_path):
    table = pa.table({"n": range(100), "a.b": [str(n) for n in range(100)]})
    pq.write_table(table, tmp_path / "a.parquet", row_group_size=10)
    return tmp_path / "a.parquet"


@pytest.mark.parametrize(("size", "count"), [(1, 10), (1 << 30, 1)])
def test_splits_are_whole_row_groups(path, size, count):
    assert len(open_source(path).splits(size)) == count
    assert [record["n"] for record in read(path, size)] == list(range(100))


def test_only_wanted_columns_are_returned(path):
    source = open_source(path)
    assert records(source, source.splits(1)[0], ["a.b"])[3] == {"a.b": "3"}
    assert records(source, source.splits(1)[0], []) == [{}] * 10


def test_schemas_are_unified_and_made_plain(tmp_path):
    words = pa.array(["x"], pa.large_string()).dictionary_encode()
    pairs = pa.array([[("k", 1)]], pa.map_(pa.string(), pa.int64()))
    pq.write_table(pa.table({"n": [1], "word": words}), tmp_path / "a.parquet")
    pq.write_table(pa.table({"n": [0.5], "pairs": pairs}), tmp_path / "b.parquet")
    assert open_source(tmp_path).schema.types[:2] == [pa.float64(), pa.string()]
    assert read(tmp_path) == [
        {"n": 1.0, "word": "x", "pairs": None},
        {"n": 0.5, "word": None, "pairs": [("k", 1)]},
    ]


def test_a_conflict_names_the_file_and_types_settles_it(tmp_path):
    write(tmp_path / "a.parquet", {"n": [1]})
    write(tmp_path / "b.parquet", {"n": ["x", "2"]})
    with pytest.raises(InputError, match=r"b\.parquet.*'n'.*types="):
        read(tmp_path)
    assert [record["n"] for record in read(tmp_path, types={"n": str})] == ["1", "x", "2"]
    with pytest.raises(InputError, match=r"b\.parquet.*'x'"):
        read(tmp_path, types={"n": int})
    with (attempt := Attempt()).running():
        assert [r["n"] for r in read(tmp_path, types={"n": int}, on_error="skip")] == [1, None, 2]
    assert attempt.built_in == {"UNREADABLE_VALUES": 1}
    with pytest.raises(Error, match="Did you mean 'n'"):
        read(tmp_path / "a.parquet", types={"N": int})


def test_a_repeated_long_value_does_not_make_a_huge_batch(tmp_path):
    column = pa.DictionaryArray.from_arrays([0] * 3000, ["x" * 20_000])
    pq.write_table(pa.table({"s": column}), tmp_path / "a.parquet", store_schema=False)
    source = open_source(tmp_path)
    sizes = [batch.nbytes for batch in source.read(source.splits(1)[0], None)]
    assert sum(sizes) > 60e6 and max(sizes) < 1.1 * BATCH_BYTES


def test_a_cut_file_is_an_error_or_is_counted(path):
    path.with_name("b.parquet").write_bytes(path.read_bytes()[:-5])
    with pytest.raises(InputError, match=r"b\.parquet.*cut short"):
        read(path.parent)
    with (attempt := Attempt()).running():
        assert len(read(path.parent, on_error="skip")) == 100
    assert attempt.built_in == {"MALFORMED_FILES": 1}


def test_a_flipped_bit_in_our_own_file_is_an_error(tmp_path):
    path = tmp_path / "a.parquet"
    write(path, {"s": ["a" * 99 + "needle"]}, compression="none")
    path.write_bytes(path.read_bytes().replace(b"needle", b"meedle"))
    with pytest.raises(InputError, match="damaged"):
        read(path)


def test_a_file_replaced_after_planning_is_an_error(path):
    source = open_source(path)
    write(path, {"n": range(100)}, overwrite=True)
    with pytest.raises(InputError, match="changed"):
        records(source, source.splits(1)[0])


def test_row_groups_are_bounded_and_settings_follow_the_data(tmp_path):
    count = 20_000
    table = {
        "id": range(count),
        "tags": [["a"]] * count,
        "body": [f"{n:200}" for n in range(count)],
    }
    write(tmp_path / "a.parquet", table, memory=1 << 20)
    footer = pq.read_metadata(tmp_path / "a.parquet")
    assert footer.num_rows == count and footer.num_row_groups >= 4
    columns = [footer.row_group(0).column(index) for index in range(3)]
    assert [column.has_dictionary_page for column in columns] == [False, True, False]
    assert [column.is_stats_set for column in columns] == [True, True, False]


@pytest.mark.parametrize(
    "kind",
    [pa.int8(), pa.float32(), pa.string(), pa.date32(), pa.timestamp("s"), pa.decimal128(22, 2)],
    ids=str,
)
def test_a_filter_skips_row_groups_by_their_statistics(tmp_path, kind):
    numbers = pa.array(range(10, 100), pa.int32() if kind == pa.date32() else pa.int64())
    table = pa.table({"nested": [{"v": -1}] * 90, "v": numbers.cast(kind)})
    pq.write_table(table, tmp_path / "a.parquet", row_group_size=10)
    wanted = mr.read(tmp_path / "a.parquet").filter(mr.field("v") == table["v"][42].as_py())
    run = mr.Engine(backend="inline").run(wanted)
    assert run.outputs[0].collect() == table[42:43].to_pylist()
    assert run.counters["mrcore"]["MAP_INPUT_RECORDS"] == 10


def test_statistics_are_not_trusted_for_a_field_that_is_cast(path):
    as_text = mr.read(path, types={"n": str}).filter(mr.field("n") > "97").select("n")
    as_number = mr.read(path, types={"a.b": int}).filter(mr.field("a.b") > 97).select("n")
    assert (as_text.count(), as_number.count()) == (2, 2)


def int96(path, *times, unit="us"):
    column = pa.array(times, pa.timestamp(unit))
    table = pa.table({"n": range(len(times)), "at": column, "all": [[t] for t in column]})
    pq.write_table(table, path, use_deprecated_int96_timestamps=True, store_schema=False)


def test_int96_times_keep_far_years_or_nanoseconds_and_never_lose_one_in_silence(tmp_path):
    far = [datetime(9999, 12, 31), datetime(1600, 1, 1, 0, 0, 0, 1)]
    int96(tmp_path / "far.parquet", *far)
    int96(tmp_path / "fine.parquet", 1, -1, unit="ns")
    assert read(tmp_path / "far.parquet") == [
        {"n": n, "at": t, "all": [t]} for n, t in enumerate(far)
    ]
    assert mr.read(tmp_path / "fine.parquet").to_arrow()["at"].cast("int64").to_pylist() == [1, -1]
    with pytest.raises(InputError, match=r"far\.parquet: .*fine\.parquet has nanoseconds.*types="):
        read(tmp_path)
    rounded = read(tmp_path, types={"at": "timestamp", "all": ["timestamp"]})
    assert [record["at"] for record in rounded[:3]] == [*far, datetime(1970, 1, 1)]


def test_list_views_and_narrow_decimals_are_read_and_written(tmp_path):
    lists = pa.array([[1, 2], None, [], [3]], pa.list_view(pa.int64()))
    table = pa.table(
        {
            "view": lists,
            "inside": pa.StructArray.from_arrays([lists], ["view"]),
            "small": pa.array([Decimal("1.5")] * 4, pa.decimal32(3, 1)),
        }
    )
    pq.write_table(table, tmp_path / "a.parquet")
    mr.read(tmp_path / "a.parquet").write(tmp_path / "b.parquet")
    assert read(tmp_path / "b.parquet") == mr.from_arrow(table).collect() == table.to_pylist()


def test_reading_asks_for_the_schema_no_more_often_when_there_are_more_fields(
    tmp_path, monkeypatch
):
    asked, schema = [], pq.ParquetFile.schema_arrow.fget
    counted = property(lambda file: asked.append(1) or schema(file))
    monkeypatch.setattr(pq.ParquetFile, "schema_arrow", counted)
    write(tmp_path / "a.parquet", {f"c{n}": [n] for n in range(100)})
    assert len(read(tmp_path / "a.parquet")[0]) == 100 and len(asked) < 5


def _long(n):
    return f"{n:06}" + "x" * 50_000


@pytest.mark.parametrize(
    ("long", "short", "options"),
    [
        (_long, "", {}),
        (_long, None, {"data_page_version": "2.0", "use_dictionary": False}),
        (lambda n: _long(0).encode(), b"", {}),  # one entry of a dictionary, many times
        (lambda n: {"text": _long(n)}, None, {}),
    ],
)
def test_long_rows_among_short_ones_are_decoded_a_few_at_a_time(tmp_path, long, short, options):
    values = pa.array([short] * 50_000 + [long(n) for n in range(800)] + [short] * 50_000)
    path = tmp_path / "a.parquet"
    pq.write_table(pa.table({"v": values}), path, write_batch_size=8, **options)
    source, at = open_source(path), 0
    for batch in source.read(source.splits(1 << 30)[0], None):
        assert batch.get_total_buffer_size() < 4 * BATCH_BYTES
        assert batch["v"] == values[at : at + len(batch)]
        at += len(batch)
    assert at == len(values)


@pytest.mark.slow
def test_row_groups_of_a_wide_table_grow_with_the_footer(tmp_path):
    table = pa.table({f"f{n}": pa.nulls(8000, pa.int64()) for n in range(500)})
    with mr.Engine(backend="inline", memory="8MB"):
        mr.from_arrow(table).write(tmp_path / "a.parquet")
    footer = pq.read_metadata(tmp_path / "a.parquet")
    assert footer.num_rows == 8000
    assert footer.num_row_groups < 12  # at an eighth of the budget each, there would be 32


def test_only_columns_with_few_values_get_a_dictionary(tmp_path):
    rows = range(200_000)
    columns = {"few": [n % 50 for n in rows], "runs": [n // 10 for n in rows], "all": rows}
    write(tmp_path / "a.parquet", columns)
    group = pq.read_metadata(tmp_path / "a.parquet").row_group(0)
    assert [group.column(at).has_dictionary_page for at in range(3)] == [True, False, False]


def test_row_groups_that_nearly_fit_share_a_split(tmp_path):
    pq.write_table(pa.table({"n": range(8000)}), tmp_path / "n.parquet", row_group_size=1000)
    source = open_source(tmp_path / "n.parquet")
    assert len(source.splits(source.size // 4 - 10)) == 4
