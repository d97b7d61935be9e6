"""Fields that only some records have. Where the splits fall changes neither errors nor order."""

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mrcore as mr
from mrcore import field, plan
from mrpatterns.filtering import Distinct, TopK
from mrpatterns.joins import ReplicatedJoin
from mrpatterns.organization import TotalOrderSort
from mrpatterns.summarization import Sum


@pytest.fixture(autouse=True)
def engine():
    with mr.Engine(backend="inline") as engine:
        yield engine


def sparse(extras, splits):
    """Record i is {"a": i}, and then the fields that `extras[i]` names."""
    numbers = mr.from_records([{"a": a} for a in range(len(extras))], splits)
    return numbers.map(lambda record: record | dict.fromkeys(extras[record["a"]], 5))


@pytest.mark.parametrize("splits", [1, 2])
def test_a_field_whose_records_were_filtered_out_is_not_misspelt(splits):
    kept = sparse(["x", ""], splits).filter(field("a") == 1)
    assert kept.select("x").collect() == [{"x": None}]
    assert kept.rename({"x": "y"}).collect() == [{"a": 1, "y": None}]
    assert (kept | Sum("x")).count() == 1
    with pytest.raises(mr.Error, match="no field 'y'"):
        kept.select("y").collect()


@pytest.mark.parametrize("splits", [1, 2])
def test_a_field_that_is_added_comes_after_those_that_a_function_made(splits):
    assert sparse(["", "x"], splits).with_fields(z=0).schema.names == ["a", "x", "z"]


def test_a_field_that_only_an_empty_side_of_a_union_has_is_not_misspelt():
    nothing = mr.from_arrow(pa.table({"x": pa.array([], pa.int64())}))
    assert sparse([""], 1).union(nothing).select("x").collect() == [{"x": None}]


STEPS = [
    lambda data: data.with_fields(z=0),
    lambda data: data.with_fields(x=1),
    lambda data: data.with_fields(w=field("y").is_null()),
    lambda data: data.rename({"x": "v"}),
    lambda data: data.drop("y"),
    lambda data: data.select("y", "a"),
    lambda data: data.filter(field("a") > 1),
    lambda data: data.filter(field("y").is_null()),
    lambda data: data.with_fields(u=[1, 2]).explode("u"),
    lambda data: data.union(data.with_fields(t=1)),
    lambda data: plan.shuffle(data, "a"),
    lambda data: plan.with_position(data, "at"),
    lambda data: data | TotalOrderSort("a"),
    lambda data: data | TopK(1, "a"),
    lambda data: data | Distinct("a"),
    lambda data: ReplicatedJoin("a", how="left")(data, mr.from_records([{"a": 1, "r": 1}])),
]


@settings(max_examples=3 * settings().max_examples)
@given(
    st.lists(st.sampled_from(["", "x", "y", "xy", "yx"]), min_size=2, max_size=4),
    st.lists(st.integers(0, len(STEPS) - 1), max_size=4),
)
def test_any_splits_give_the_same_fields_in_the_same_order_or_the_same_error(extras, steps):
    def result(splits):
        try:
            data = sparse(extras, splits)
            for step in steps:
                data = STEPS[step](data)
            return [list(record.items()) for record in data]
        except mr.Error as error:
            return str(error).partition(".")[0]

    assert result(len(extras)) == result(1)
