import pytest

import mrcore as mr
from mrcore import field, plan
from mrpatterns import filtering, joins, meta, organization, summarization
from tests.core.inspect.examples import Words, lines

POSTS = [
    {"Id": at, "Owner": owner, "Score": score, "Text": f"ale {owner}"}
    for at, (owner, score) in enumerate([("ann", 3), ("bo", 1), ("ann", 5), (None, 2), ("bo", 4)])
]
USERS = [{"Owner": "ann", "Karma": 10}, {"Owner": "cy", "Karma": 7}]


def phases(trace, stage, task):
    return [(phase.name, phase.table.rows) for phase in trace._stages[stage].tasks[task]]


def test_a_job_shows_its_own_keys_and_values_after_each_phase():
    trace = mr.trace(Words(), lines("to be not to", "be"))
    assert phases(trace, 0, 0) == [
        ("split", [["to be not to"]]),
        ("Words.map", [["to", "1"], ["be", "1"], ["not", "1"], ["to", "1"]]),
        ("combine", [["to", "2"], ["be", "1"], ["not", "1"]]),
        ("to reducer 0", [["to", "2"], ["be", "1"]]),
        ("to reducer 1", [["not", "1"]]),
    ]
    assert phases(trace, 1, 0) == [
        ("sorted input", [["be", "[1, 1]"], ["to", "[2]"]]),
        ("Words.reduce", [["be", "2"], ["to", "2"]]),
    ]
    assert trace._output.rows == [["be", "2"], ["to", "2"], ["not", "1"]]


@pytest.mark.parametrize("pattern", [Words(), summarization.Count(by="line")])
def test_a_key_has_one_colour_everywhere_and_no_other_key_has_it(pattern):
    trace = mr.trace(pattern, lines("to", "be", "to", "not"))
    tables = [p.table for stage in trace._stages for task in stage.tasks for p in task]
    seen = {(r[0], c) for t in tables for r, c in zip(t.rows, t.colours, strict=False)}
    assert seen == {("to", 0), ("be", 1), ("not", 2)}
    assert sorted(trace._output.colours) == [0, 1, 2]


def test_a_secondary_sort_shows_whole_keys_then_groups():
    class Latest(mr.Job):
        def map(self, record):
            yield (record["Owner"], -record["Score"]), record["Id"]

        def group_key(self, key):
            return key[0]

    trace = mr.trace(Latest(), mr.from_records(POSTS[:3]), splits=1, partitions=1)
    assert phases(trace, 0, 0)[1][1] == [["(ann, -3)", "0"], ["(bo, -1)", "1"], ["(ann, -5)", "2"]]
    assert phases(trace, 1, 0)[:2] == [
        ("sorted input", [["(ann, -5)", "2"], ["(ann, -3)", "0"], ["(bo, -1)", "1"]]),
        ("grouped", [["ann", "[2, 0]"], ["bo", "[1]"]]),
    ]


def test_a_jobs_sort_key_is_shown_beside_each_key():
    class Best(mr.Job):
        def map(self, record):
            yield (record["Owner"], record["Score"]), record["Id"]

        def group_key(self, key):
            return key[0]

        def sort_key(self, key):
            return mr.descending(key[1])

    trace = mr.trace(Best(), mr.from_records(POSTS[:3]), partitions=1)
    assert phases(trace, 0, 0)[1][1] == [["(ann, 3)", "descending(3)", "0"]]
    assert [row[1] for row in phases(trace, 1, 0)[0][1]] == [f"descending({n})" for n in (5, 3, 1)]


def shows(trace, *texts):
    return all(text in view for text in texts for view in (str(trace), trace._repr_html_()))


def test_a_patterns_sort_key_is_shown_even_if_it_is_a_working_field():
    posts = mr.from_records(POSTS)
    best = mr.trace(filtering.TopK(1, "Score", by="Owner"), posts)
    assert shows(best, "by Owner, then Score descending")
    drawn = mr.trace(filtering.Sample(n=2), posts)._stages[-1].tasks[0][0]
    assert drawn.remarks[0].startswith("by priority") and "priority" in drawn.table.names


def test_a_sort_shows_the_bounds_that_it_chose():
    numbers = mr.from_records({"n": n * 7 % 12} for n in range(12))
    trace = mr.trace(organization.TotalOrderSort("n"), numbers, partitions=3)
    for reducer in 1, 2:
        (least,), *_ = phases(trace, -1, reducer)[0][1]
        assert shows(trace, f"reducer {reducer} begins at n = {least}")


def filtered_by_bloom(posts, users):
    return posts | filtering.BloomFiltering("n", filtering.BloomFilter.from_dataset(users, "n"))


@pytest.mark.parametrize("pattern", [joins.BloomJoin("n"), filtered_by_bloom])
def test_a_bloom_filter_is_shown_as_each_mappers_bits_and_then_their_or(pattern):
    sides = (mr.from_records({"n": n} for n in range(count)) for count in (6, 2))
    tasks = [task for stage in mr.trace(pattern, *sides)._stages for task in stage.tasks]

    def bits(name):
        found = (p.table.rows[0][1] for task in tasks for p in task if p.name == name)
        return [int(text.split()[0], 2) for text in found]

    first, second = bits("BloomFilter.train")
    assert first != second and bits("combine")[-1] == first | second


@pytest.mark.parametrize(("rounds", "shown"), [(2, [1, 2]), (4, [1, 2, 3, 4]), (9, [1, 2, 3, 9])])
def test_a_loop_shows_its_first_rounds_and_its_last(rounds, shown):
    loop = meta.Iterate(lambda numbers: numbers.with_fields(n=field("n") + 1), rounds)
    trace = mr.trace(lambda numbers: numbers | loop | loop, mr.from_records([{"n": 0}]))
    in_rounds = [(s.round, s.tasks[0][-1].table.rows) for s in trace._stages if s.round]
    assert in_rounds == [(n, [[str(start + n)]]) for start in (0, rounds) for n in shown]
    assert shows(trace, "round 2, stage 3")
    assert shows(trace, "Rounds 4 to 8 are not shown") == (rounds == 9)


@pytest.mark.parametrize("pattern", [Words(), organization.TotalOrderSort("line")])
def test_a_small_budget_shows_spills_and_their_merge(pattern):
    data = lines(*(f"word{n * 7 % 24}" for n in range(24)))
    roomy = mr.trace(pattern, data, partitions=1)
    with mr.Engine(memory=200):
        tight = mr.trace(pattern, data, partitions=1)
    assert shows(tight, "spill 1 of", "sorted spill 1 of", "spills and the buffer")
    assert "spill" not in str(roomy) and tight._output == roomy._output


def test_an_aggregator_shows_states_before_and_after_each_combine():
    trace = mr.trace(summarization.Count(by="line"), lines(*"abaab"), partitions=1)
    assert phases(trace, 0, 1)[1:3] == [
        ("Count.map", [["a", "1"], ["a", "1"], ["b", "1"]]),
        ("combine", [["a", "2"], ["b", "1"]]),
    ]
    assert phases(trace, 1, 0)[:2] == [
        ("sorted input", [["a", "1"], ["a", "2"], ["b", "1"], ["b", "1"]]),
        ("combine", [["a", "3"], ["b", "2"]]),
    ]


def test_every_mapper_of_a_replicated_join_shows_the_side():
    trace = mr.trace(joins.ReplicatedJoin("Owner"), *map(mr.from_records, (POSTS, USERS)))
    for task in 0, 1:
        assert dict(phases(trace, 1, task))["side input"] == [["ann", "10"], ["cy", "7"]]


ONE_INPUT = [
    summarization.Average("Score"),
    summarization.Counters(by="Owner", group="owners"),
    summarization.Covariance("Id", "Score"),
    summarization.InvertedIndex("Text"),
    summarization.Median("Score", by="Owner"),
    summarization.Summarize({"n": summarization.Count()}, by=["Owner", "Text"]),
    summarization.Variance("Score", by="Owner", method="two-pass"),
    summarization.Pivot("Owner", summarization.Count()),
    summarization.WordCount("Text"),
    filtering.Distinct("Owner"),
    filtering.Grep("Text", "ann"),
    filtering.Sample(n=2),
    filtering.Sample(fraction=0.5),
    filtering.TopK(1, "Score", by="Owner"),
    organization.Binning({"high": field("Score") > 2}),
    organization.Partition(by="Owner"),
    organization.Shuffle(),
    organization.TotalOrderSort("Score"),
    meta.Chain(summarization.WordCount("Text"), filtering.TopK(2, "count"), fold=False),
    lambda posts: posts.limit(1),
]
TWO_INPUTS = [
    joins.Join("Owner"),
    joins.ReduceSideJoin("Owner", how="full"),
    joins.BloomJoin("Owner"),
    joins.SkewJoin("Owner"),
    joins.CartesianProduct(),
    organization.Hierarchy("users", "Owner", "Owner"),
]


@pytest.mark.parametrize("pattern", ONE_INPUT + TWO_INPUTS, ids=lambda p: type(p).__name__)
@pytest.mark.parametrize("count", [5, 1])
def test_a_trace_ends_in_what_a_plain_run_gives(pattern, count):
    tables = [POSTS[:count], USERS][: 1 + (pattern in TWO_INPUTS)]
    inputs = [mr.from_records(table, splits=2) for table in tables]
    trace = mr.trace(pattern, *inputs)
    with mr.Engine(backend="inline", partitions=2):
        expected = mr.trace(lambda same: same, mr.from_arrow(pattern(*inputs).to_arrow()))
    assert trace._output.rows == expected._output.rows
    assert "mapper 1" in str(trace)
    assert "mapper 1" in trace._repr_html_()
    assert plan.temporary("") not in str(trace) + trace._repr_html_()


@pytest.mark.parametrize(
    ("pattern", "noun"), [(Words(), "pairs"), (summarization.Count(by="line"), "records")]
)
def test_a_trace_counts_what_goes_into_the_combiners_and_what_comes_out(pattern, noun):
    trace = mr.trace(pattern, lines(*"aabbbcc"), rows=2)
    for view in str(trace), trace._repr_html_():
        assert f"7 {noun} before the combiner, 4 after" in view


def test_a_job_of_many_distinct_keys_can_be_traced():
    class Numbers(mr.Job):
        def map(self, record):
            return ((n, 1) for n in range(10_000))

    trace = mr.trace(Numbers(), lines("a"), partitions=1)
    assert [phase.table.count for phase in trace._stages[0].tasks[0]] == [1, 10_000, 10_000]


def test_bucketed_inputs_keep_their_buckets_and_join_with_no_shuffle():
    sides = [mr.from_records(table) | joins.Bucket("Owner", 3) for table in (POSTS, USERS)]
    (stage,) = mr.trace(joins.CompositeJoin("Owner"), *sides)._stages
    assert (stage.role, len(stage.tasks)) == ("mapper", 3)


@pytest.mark.parametrize(
    ("given", "options", "tasks"),
    [
        (None, {}, [2, 2]),
        (3, {}, [3, 2]),
        (1, {}, [1, 2]),
        (3, {"splits": 4, "partitions": 3}, [4, 3]),
    ],
)
def test_the_numbers_of_mappers_and_reducers(given, options, tasks):
    trace = mr.trace(Words(), lines(*"abcd", splits=given), **options)
    assert [len(stage.tasks) for stage in trace._stages] == tasks


def test_a_wide_record_keeps_the_fields_that_the_pattern_uses():
    wide = mr.from_records([dict.fromkeys("abcdefghij", 1)])
    table = mr.trace(filtering.TopK(1, "j", by="h"), wide)._output
    assert (table.names, table.more_fields) == (list("abchj"), 5)


def test_no_records_can_be_traced():
    assert str(mr.trace(Words(), lines())).endswith("output\n  no records")


def test_a_large_input_is_cut_and_says_so(large):
    trace = mr.trace(summarization.Count(), large, rows=3)
    assert str(trace).startswith("The input is cut to its first 200 records.")
    assert trace._output.rows == [["200"]]
    assert "… 97 more rows" in str(trace)
    assert "cut" not in str(mr.trace(summarization.Count(), large.limit(4)))


def test_an_input_that_needs_a_long_run_is_refused(large):
    with pytest.raises(mr.Error, match="too large to trace"):
        mr.trace(summarization.Count(), plan.shuffle(large, "n"))


def test_a_failing_job_raises_its_error_after_one_attempt():
    calls = []
    with pytest.raises(mr.JobError, match="ZeroDivisionError"):
        mr.trace(lambda data: data.map(lambda record: calls.append(1) or 1 / 0), lines("a"))
    assert calls == [1]


def test_bad_arguments_are_refused():
    for arguments in [(Words, lines("a")), (Words(),), (Words(), [{"line": "a"}])]:
        with pytest.raises(TypeError):
            mr.trace(*arguments)
    for options in [{"splits": 0}, {"partitions": 10**6}, {"rows": None}]:
        with pytest.raises(ValueError, match="whole number"):
            mr.trace(Words(), lines("a"), **options)


def test_a_total_is_shown_as_one_number():
    text = str(mr.trace(summarization.Average("n"), mr.from_records([{"n": 20}, {"n": 3}])))
    assert "high" not in text
    assert " 23 " in text
