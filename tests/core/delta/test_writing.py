import datetime
import decimal
import pickle
import threading

import pyarrow as pa
import pytest
from deltalake import DeltaTable, write_deltalake
from hypothesis import given, settings
from hypothesis import strategies as st

import mrcore as mr
from mrcore.formats.delta.sink import DeltaSink
from mrcore.formats.writing import open_sink
from tests.core.delta.tables import column, commit, metadata, protocol, struct, theirs, unordered
from tests.support import comparable, engines

A, B = pa.table({"k": ["a", "b"], "n": [1, 2]}), pa.table({"k": ["b", "c"], "n": [3, 4]})
APPEND, OVERWRITE, PARTITIONS = {"append": True}, {"overwrite": True}, {"overwrite": "partitions"}


def write(path, table, **options):
    mr.from_arrow(table).write(path, "delta", **options)


def written(path, table, attempts=1, **options):
    """A job that has written its records, and the call that commits its last attempt."""
    sink = open_sink(path, "delta", **options)
    sink.begin(table.schema, None)
    for _ in range(attempts):
        worker = pickle.loads(pickle.dumps(sink))
        receipt = worker.write(iter(table.to_batches()), table.schema, 0)
    return lambda: sink.commit([receipt], table.schema)


def numbers(path):
    records = mr.read(path).collect()
    assert unordered(records) == theirs(path)
    return sorted(record["n"] for record in records)


def assert_no_litter(path):
    versions = range(DeltaTable(path).version() + 1)
    logs = (DeltaTable(path, version).get_add_actions()["path"].to_pylist() for version in versions)
    assert len(list(path.rglob("part-*"))) == len({name for log in logs for name in log})
    assert not list(path.parent.rglob(".mrcore-*"))


NOON = datetime.datetime(2024, 5, 1, 12)
KEYS = {
    "text": (pa.string(), ["a", "A", "c#", "50% é/x", "a=b c+d"]),
    "whole": (pa.int32(), [-1, 0, 7]),
    "flag": (pa.bool_(), [True, False]),
    "real": (pa.float64(), [1.0, -2.5, 1e30]),
    "day": (pa.date32(), [NOON.date(), datetime.date(1900, 1, 1)]),
    "at": (pa.timestamp("us"), [NOON, NOON.replace(microsecond=7)]),
    "utc": (pa.timestamp("us", "UTC"), [NOON.replace(tzinfo=datetime.UTC, microsecond=1500)]),
    "price": (pa.decimal128(12, 8), [decimal.Decimal("0.00000001"), decimal.Decimal("-12.5")]),
}
SCHEMA = pa.schema(
    {name: kind for name, (kind, _) in KEYS.items()}
    | {"n": pa.int64(), "x": pa.float64(), "tags": pa.list_(pa.struct({"tag": pa.string()}))}
)
RECORD = st.fixed_dictionaries(
    {name: st.sampled_from([*values, None]) for name, (_, values) in KEYS.items()}
    | {
        "n": st.integers(-(2**63), 2**63 - 1),
        "x": st.none() | st.floats(),
        "tags": st.none()
        | st.lists(st.fixed_dictionaries({"tag": st.text(max_size=2)}), max_size=2),
    }
)
STEP = st.tuples(
    st.sampled_from([APPEND, APPEND, PARTITIONS, OVERWRITE, "theirs"]), st.lists(RECORD, max_size=5)
)


@pytest.mark.slow
@settings(max_examples=max(settings.default.max_examples * 5 // 8, 1))
@given(
    history=st.lists(STEP, min_size=2, max_size=4),
    keys=st.lists(st.sampled_from(list(KEYS)), max_size=2, unique=True),
    shape=engines(),
)
def test_any_history_agrees_with_deltalake_at_every_version(tmp_path_factory, history, keys, shape):
    path, versions, rows = tmp_path_factory.mktemp("history") / "table", [], []
    for mode, records in history:
        table = pa.Table.from_pylist(records, SCHEMA)
        if mode == PARTITIONS and keys:
            new = [[record[key] for key in keys] for record in records]
            rows = [row for row in rows if [row[key] for key in keys] not in new]
        elif mode == OVERWRITE:
            rows = []
        if mode == "theirs":
            write_deltalake(path, table, mode="append", partition_by=keys or None)
        else:
            with shape:
                usable = mode == OVERWRITE or (mode == PARTITIONS and keys)
                write(path, table, partition_by=keys, **(mode if usable else APPEND))
        versions.append(rows := rows + table.to_pylist())
    for version, rows in enumerate(versions):
        with shape:
            ours = mr.read(path, version=version).to_arrow()
        assert ours.schema == SCHEMA
        assert unordered(ours.to_pylist()) == theirs(path, version) == unordered(rows)
    # Their reader skips files by the statistics that we wrote.
    later = [row for row in rows if row["n"] > 0 or (row["at"] or NOON) > NOON]
    assert theirs(path, predicate="n > 0 or at > '2024-05-01 12:00:00'") == unordered(later)


def test_records_are_read_in_the_order_that_they_were_appended(tmp_path):
    for start in range(0, 60, 20):
        records = [{"n": n} for n in range(start, start + 20)]
        mr.from_records(records, splits=12).write(tmp_path, "delta", append=True)
    assert [record["n"] for record in mr.read(tmp_path)] == list(range(60))


def test_a_table_needs_no_format_or_partition_by_once_it_is_there(tmp_path, engine):
    write(tmp_path, A, partition_by="k")
    run = engine.run(mr.from_arrow(B).sink(tmp_path, overwrite="partitions"))
    assert [record["n"] for record in run.outputs[0]] == numbers(tmp_path) == [1, 3, 4]
    with pytest.raises(mr.Error, match="already exists"):
        mr.from_arrow(B).write(tmp_path)


def test_types_that_delta_lacks_become_the_nearest_that_holds_them(tmp_path):
    tokyo = pa.array([NOON], pa.timestamp("ns", "Asia/Tokyo"))
    pairs = pa.array([[("a", 200)]], pa.map_(pa.string(), pa.uint8()))
    table = pa.table({"small": pa.array([255], pa.uint8()), "at": tokyo, "pairs": pairs})
    write(tmp_path, table)
    write(tmp_path, table, append=True)
    assert mr.read(tmp_path).to_arrow().to_pylist() == table.to_pylist() * 2
    assert [dict(row)["pairs"] for row in theirs(tmp_path)] == [comparable([("a", 200)])] * 2


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"a": [None]}, "only nulls"),
        ({"a": [datetime.time(1)]}, "no type"),
        ({"a": [[datetime.timedelta(1)]]}, "no type"),
        ({"a": pa.array([1], pa.timestamp("ns"))}, "lose data"),
        ({"a": pa.array([2**63], pa.uint64())}, "cannot be int64"),
        ({"a": [1], "A": [1]}, "for one field"),
        ({"k": [""], "n": [1]}, "empty 'k' as null"),
    ],
)
def test_what_a_table_cannot_hold_is_refused(tmp_path, columns, message):
    with pytest.raises(mr.Error, match=message):
        write(tmp_path / "t", pa.table(columns), partition_by="k" if "k" in columns else None)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("mode", [APPEND, OVERWRITE])
@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"n": 1, "m": 1}, "have a field 'm'"),
        ({"n": "1"}, "string in the records"),
        ({"n": 2**40}, "cannot be int32"),
        ({"n": 1, "user": {"id": 1, "age": 2}}, "have a field 'user.age'"),
        ({"user": {"id": 1}}, "'n' has a null"),
        ({"n": 1, "user": {"id": None}}, "'user.id' has a null"),
    ],
)
def test_records_that_do_not_fit_are_refused_before_any_commit(tmp_path, mode, record, message):
    path = tmp_path / "t"
    user = column("user", struct(column("id", "long", nullable=False)))
    commit(path, protocol(), metadata(column("n", "integer", nullable=False), user))
    mr.from_records([{"n": 7}]).write(path, append=True)
    with pytest.raises(mr.Error, match=message):
        mr.from_records([{}]).map(lambda _: record).write(path, **mode)
    assert (numbers(path), DeltaTable(path).version()) == ([7], 1)
    assert_no_litter(path)


@pytest.mark.parametrize(
    ("feature", "settings", "marks"),
    [
        ("checkConstraints", {"delta.constraints.positive": "n > 5"}, {}),
        ("generatedColumns", {}, {"delta.generationExpression": "7"}),
        ("inCommitTimestamp", {}, {}),
        ("appendOnly", {"delta.appendOnly": "true"}, {}),
    ],
)
def test_a_rule_that_we_would_break_is_refused_by_name(tmp_path, feature, settings, marks):
    commit(
        tmp_path, protocol(feature), metadata(column("n", "long", True, marks), settings=settings)
    )
    with pytest.raises(mr.Error, match=feature):
        mr.from_records([{"n": 1}]).write(tmp_path, overwrite=True)


def test_other_folders_do_not_become_tables(tmp_path):
    mr.from_arrow(A).write(tmp_path / "plain")
    (tmp_path / "notes.txt").write_text("mine")
    places = {tmp_path / "plain": "plain output", tmp_path: "not part of an output"}
    places |= {tmp_path / "notes.txt": "is a file", tmp_path / "a%20b": "decode the %"}
    for path, message in (places | {"memory://table": "not memory"}).items():
        with pytest.raises(mr.Error, match=message):
            write(path, A, overwrite=True)


@pytest.mark.parametrize("format", [None, "delta"])
@pytest.mark.parametrize("folder", ["k=a", "k=new", "k=a/j=1"])
def test_a_write_to_one_partition_of_a_table_is_refused(tmp_path, folder, format):
    write(tmp_path / "t", A, partition_by="k")
    with pytest.raises(mr.Error, match="is a partition of"):
        mr.from_records([{"n": 9}]).write(tmp_path / "t" / folder, format, append=True)
    assert mr.read(tmp_path / "t").collect() == A.to_pylist()


def test_only_the_winning_attempt_is_committed(tmp_path):
    written(tmp_path / "t", A, attempts=3, partition_by="k")()
    assert numbers(tmp_path / "t") == [1, 2]
    assert_no_litter(tmp_path / "t")


@pytest.mark.parametrize("mode", [APPEND, {}])
def test_a_run_that_resumes_after_its_commit_adds_nothing(tmp_path, engine, mode):
    for _ in range(2):
        sink = mr.from_arrow(A).sink(tmp_path / "t", "delta", **mode)
        engine.run(sink, checkpoint=tmp_path / "checkpoint")
        write(tmp_path / "t", B, append=True)
    assert numbers(tmp_path / "t") == [1, 2, 3, 3, 4, 4]
    assert_no_litter(tmp_path / "t")


def test_a_commit_whose_answer_is_lost_is_not_made_twice(tmp_path, monkeypatch):
    write(tmp_path, A)
    commit = DeltaSink._write_list

    def lost(*arguments, like):
        commit(*arguments, like)
        raise OSError("The connection was reset")

    monkeypatch.setattr(DeltaSink, "_write_list", lost)
    with pytest.raises(mr.Error, match="was published, but"):
        write(tmp_path, B, append=True)
    assert numbers(tmp_path) == [1, 2, 3, 4]


@pytest.mark.parametrize("at_the_last_moment", [False, True])
@pytest.mark.parametrize(
    ("mode", "their_key", "result"),
    [
        (APPEND, "b", [1, 2, 3, 4, 9]),
        (PARTITIONS, "a", [1, 3, 4, 9]),
        (PARTITIONS, "c", None),
        (OVERWRITE, "a", None),
    ],
)
def test_another_writers_commit_is_passed_only_where_that_is_safe(
    tmp_path, monkeypatch, mode, their_key, result, at_the_last_moment
):
    def interfere():
        monkeypatch.undo()
        write_deltalake(path, pa.table({"k": [their_key], "n": [9]}), mode="append")

    write(path := tmp_path / "t", A, partition_by="k")
    finish, commit = written(path, B, **mode), DeltaSink._write_list
    if at_the_last_moment:
        monkeypatch.setattr(
            DeltaSink, "_write_list", lambda *given, like: interfere() or commit(*given, like)
        )
    else:
        interfere()
    if result is None:
        with pytest.raises(mr.Error, match="Another job changed"):
            finish()
    else:
        finish()
    assert numbers(path) == (result or [1, 2, 9])
    assert_no_litter(path)


def test_a_change_of_schema_meanwhile_is_a_conflict(tmp_path):
    write(tmp_path, A)
    finish = written(tmp_path, B, append=True)
    write_deltalake(tmp_path, pa.table({"n": ["x"]}), mode="overwrite", schema_mode="overwrite")
    with pytest.raises(mr.Error, match="Another job changed"):
        finish()
    assert numbers(tmp_path) == ["x"]


def test_appends_on_threads_all_land_though_none_finds_a_table(tmp_path):
    commits = [written(tmp_path / "t", pa.table({"n": [n]}), append=True) for n in range(6)]
    threads = [threading.Thread(target=commit) for commit in commits]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert numbers(tmp_path / "t") == list(range(6))
    assert_no_litter(tmp_path / "t")
