from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mrcore as mr
from mrcore import field
from mrpatterns.filtering import Sample
from mrpatterns.meta import Iterate
from tests.core.random_plans import STEPS, TYPES, Plan, built, join_limits, moves, random_table
from tests.support import comparable

EXAMPLES = settings().max_examples
SEEDS, SIZES = st.integers(0, 999), st.sampled_from([12, 9, 5, 1, 0])
KEPT = st.just(list(TYPES)) | st.lists(st.sampled_from(list(TYPES)), unique=True)

ANY_MOVE = moves(
    [
        *(step.on_datasets for step in STEPS),
        lambda data, other: data | Sample(0.7, seed=1),
        lambda data, other: data | Sample(n=2, by="a"),
    ]
)
"""Also steps whose answer plain Python cannot give, and steps on records in no defined order."""


@pytest.mark.slow
@pytest.mark.parametrize("step", STEPS, ids=lambda step: step.name)
@settings(max_examples=max(EXAMPLES // 2, 2))
@given(st.randoms(use_true_random=True))
def test_a_random_plan_gives_what_plain_python_does(step, draw):
    """Each step has its own share of the plans, and is often followed by filters that move.

    A plan is drawn evenly, since Hypothesis would spend so few examples on the smallest plans.
    """

    def some_moves(steps, most):
        count = draw.randint(0, most)
        return [(draw.choice(steps), draw.random() < 0.2, draw.randrange(9)) for _ in range(count)]

    filters = [each for each in STEPS if each.name.startswith("movable filter")]
    chosen = [*some_moves(STEPS, 2), (step, 0, 0), *some_moves(filters, 2), *some_moves(STEPS, 2)]
    source = mr.from_arrow(random_table(draw.random(), draw.choice([16, 16, 9, 9, 5, 1, 0])))
    start = Plan(source, source.collect())
    plans = built([start], chosen, lambda step, data, other: data.then(step, other))
    outputs = [plans[-1], *draw.sample(plans, draw.randint(0, 1))]
    fields = [draw.sample(list(TYPES), draw.choice([0, 1, 2, 4, 7, 7])) for _ in outputs]
    engine = mr.Engine(
        backend="inline",
        split_size=draw.choice([None, 400]),
        partitions=draw.choice([1, 2, 3]),
        memory=draw.choice([None, None, 1000]),
        rewrite=draw.random() < 0.9,
    )
    with join_limits(draw):
        run = engine.run(
            *(plan.dataset.select(*kept) for plan, kept in zip(outputs, fields, strict=True))
        )

    for plan, kept, output in zip(outputs, fields, run.outputs, strict=True):
        found = list(map(comparable, output))
        expected = [comparable({name: record[name] for name in kept}) for record in plan.records]
        arranged = list if plan.ordered else Counter
        assert arranged(found) == arranged(expected), [move[0].name for move in chosen]


@given(SEEDS, SIZES, st.lists(ANY_MOVE, min_size=2, max_size=6), KEPT, st.booleans())
def test_rewrites_and_spills_change_no_order_and_no_counter(seed, size, chosen, kept, second):
    datasets = built([mr.from_arrow(random_table(seed, size))], chosen)
    outputs = [datasets[-1].select(*kept), *[datasets[len(datasets) // 2]] * second]
    on, off = (
        mr.Engine(backend="inline", split_size=200, partitions=2, rewrite=rewrite).run(*outputs)
        for rewrite in (True, False)
    )
    assert [output.collect() for output in on.outputs] == [o.collect() for o in off.outputs]
    assert on.counters.get("calls") == off.counters.get("calls")
    assert len(on.stages) <= len(off.stages)
    spilled = mr.Engine(backend="inline", partitions=2, memory=1000).run(datasets[-1])
    whole = spilled.outputs[0].collect()
    assert [{name: record[name] for name in kept} for record in whole] == on.outputs[0].collect()


@given(st.randoms(use_true_random=True))
def test_a_tree_of_joins_gives_what_plain_python_does_in_one_order_on_any_engine(draw):
    """No input is shared, so filters and keys go as far as they can."""
    joins = [step for step in STEPS if "Join of all" in step.name]
    others = ["movable filter", "summary", "rename", "with_fields", "top", "filter in Python"]
    between = [step for step in STEPS if step.name.startswith(tuple(others))]

    def tree(depth):
        if depth and draw.random() < 0.8:
            made = tree(depth - 1).then(draw.choice(joins), tree(depth - 1))
        else:
            source = mr.from_arrow(random_table(draw.random(), draw.choice([3, 8, 16])))
            made = Plan(source, source.collect())
        return made.then(draw.choice(between), made) if draw.random() < 0.5 else made

    expected, kept = tree(2), draw.sample(list(TYPES), draw.choice([1, 3, 7]))
    shapes = [{}, {"split_size": 300, "memory": 1000}, {"rewrite": False}]
    with join_limits(draw):
        runs = [
            mr.Engine(backend="inline", partitions=2, **shape).run(expected.dataset.select(*kept))
            for shape in shapes
        ]
    found = [list(map(comparable, run.outputs[0])) for run in runs]
    assert found[0] == found[1] == found[2]
    assert runs[0].counters.get("calls") == runs[2].counters.get("calls")
    records = ({name: record[name] for name in kept} for record in expected.records)
    assert Counter(found[0]) == Counter(map(comparable, records))


@settings(max_examples=max(EXAMPLES // 6, 2))
@given(SEEDS, st.lists(ANY_MOVE, max_size=2), st.lists(ANY_MOVE, min_size=1, max_size=3))
def test_a_loop_that_reuses_what_repeats_gives_what_separate_runs_do(seed, outside, inside):
    def step(state):
        """It builds on what is outside alone, with a constant that may change, and on `state`."""
        least = min((record["a"] or 0 for record in state), default=0)
        again = built([*fixed, fixed[-1].filter(field("a") >= least)], inside)[-1]
        return built([again, state], inside)[-1].limit(2).union(again.limit(3))

    fixed = built([mr.from_arrow(random_table(seed, 5))], outside)
    with mr.Engine(backend="inline", partitions=2) as engine:
        expected = fixed[-1]
        for _ in range(3):
            expected = engine.run(step(expected)).outputs[0]
        assert (fixed[-1] | Iterate(step, 3)).collect() == expected.collect()
