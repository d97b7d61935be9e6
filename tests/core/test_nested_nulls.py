"""A member that is always null, in a list of structs. Arrow's own cast gives it a wrong length."""

import pyarrow as pa

import mrcore as mr
from mrcore import plan

ITEMS = [{"n": 1, "never": None}] * 3


def test_a_function_passes_such_a_list_on():
    items = pa.array([ITEMS], pa.list_(pa.struct({"n": pa.int64(), "never": pa.string()})))
    with mr.Engine(backend="inline"):
        records = mr.from_arrow(pa.table({"items": items})).map(lambda record: record | {"more": 1})
        assert records.collect() == [{"items": ITEMS, "more": 1}]


def test_batches_whose_other_members_differ_are_joined():
    values = [[{"x": 1, "items": ITEMS}, None], None, [{"x": 0.5, "items": ITEMS, "y": "a"}]]
    joined = plan.concat([pa.record_batch({"v": values[:2]}), pa.record_batch({"v": values[2:]})])
    joined.validate(full=True)
    assert joined["v"].to_pylist() == pa.array(values).to_pylist()
