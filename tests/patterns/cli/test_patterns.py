"""Each pattern gives from the command line what it gives from Python."""

import json
import shlex

import pytest

import mrcore as mr
from mrpatterns import filtering as f
from mrpatterns import joins as j
from mrpatterns import organization as o
from mrpatterns import summarization as s
from mrpatterns.cli import catalog

LEFT = [
    {"Id": n, "user": n % 4, "x": n * n % 11, "text": f"ale {'hops' * (n % 3)}"} for n in range(12)
]
RIGHT = [{"user": n, "x": 5 - n} for n in (1, 2, 2, 7)]
X = mr.field("x")

JOINS = [j.Join, j.ReduceSideJoin, j.ReplicatedJoin, j.BloomJoin, j.SkewJoin]
CASES = {
    "count --by user,text": s.Count(by=["user", "text"]),
    "sum --field x --by user --by text": s.Sum("x", by=["user", "text"]),
    "min-max-count --field x": s.MinMaxCount("x"),
    "average --field x --by user": s.Average("x", by="user"),
    "variance --field x --ddof 0 --method two-pass": s.Variance("x", ddof=0, method="two-pass"),
    "covariance -x x --y Id --weight user": s.Covariance("x", "Id", weight="user"),
    "median --field x": s.Median("x"),
    "quantiles --field x -q 0.1,0.9": s.Quantiles("x", [0.1, 0.9]),
    "quantiles --field x -q 0.5": s.Quantiles("x", [0.5]),
    "summarize --summaries n=count --summaries 'v=Variance(x, ddof=0)' --by user": s.Summarize(
        {"n": s.Count(), "v": s.Variance("x", ddof=0)}, by="user"
    ),
    "summarize --summaries 'count(name=n)' --summaries 'sum(x)'": s.Summarize(
        [s.Count(name="n"), s.Sum("x")]
    ),
    "pivot --field text --summary 'sum(x)' --by user": s.Pivot("text", s.Sum("x"), by="user"),
    "count-distinct --field x --by user --name kinds": s.CountDistinct(
        "x", by="user", name="kinds"
    ),
    "collect --field x --by user": s.Collect("x", by="user"),
    "approx-count-distinct --field x --error 0.1": s.ApproxCountDistinct("x", error=0.1),
    "approx-quantiles --field x -q 0.5": s.ApproxQuantiles("x", [0.5]),
    "word-count --field text": s.WordCount("text"),
    "inverted-index --field text --terms '[a-z]{1,2}'": s.InvertedIndex("text", terms="[a-z]{1,2}"),
    "counters --by user --group g": s.Counters(by="user", group="g"),
    "filter --condition '2 < x <= 5'": f.Filter((X > 2) & (X <= 5)),
    "grep --field text --regex '(hops){2,}'": f.Grep("text", "(hops){2,}"),
    "sample -n 2 --by user --seed -3": f.Sample(n=2, by="user", seed=-3),
    "sample --fraction .5": f.Sample(fraction=0.5),
    "top-k -k 3 --field x --smallest": f.TopK(3, "x", smallest=True),
    "distinct --fields user": f.Distinct("user"),
    "binning --bins 'low=x<=3' --bins one=x==1 --default rest": o.Binning(
        {"low": X <= 3, "one": X == 1}, default="rest"
    ),
    "partition --by x --bounds -1,4.5": o.Partition(by="x", bounds=[-1, 4.5]),
    "partition --by x --partitions 3 --engine-partitions 5": o.Partition(by="x", partitions=3),
    "total-order-sort --fields x --descending": o.TotalOrderSort("x", descending=True),
    "total-order-sort --fields user,x --descending false,true": o.TotalOrderSort(
        ["user", "x"], descending=[False, True]
    ),
    "window --functions n=row-number --functions 'm=running(x, mean, rows=2)' --order-by x": (
        o.Window({"n": o.RowNumber(), "m": o.Running("x", "mean", rows=2)}, order_by="x")
    ),
    "near-distinct --field text --similarity 0.5": f.NearDistinct("text", similarity=0.5),
    "connected-components --source user --target x": o.ConnectedComponents("user", "x"),
    "split --shares train=0.5 --shares test=0.5 --key Id": o.Split(
        {"train": 0.5, "test": 0.5}, "Id"
    ),
    "as-of-join --on x --by user": j.AsOfJoin("x", by="user"),
    "window --functions 'n=running(Id, sum, within=2)' --order-by x": o.Window(
        {"n": o.Running("Id", "sum", within=2)}, order_by="x"
    ),
    "shuffle --seed 4": o.Shuffle(seed=4),
    "bucket --on user --buckets 2": j.Bucket("user", 2),
    "hierarchy --name kids --parent-key user --child-key user --order-by x": o.Hierarchy(
        "kids", "user", "user", order_by="x"
    ),
    "cartesian-product --where 'x < x_2' --suffix _2": j.CartesianProduct(
        mr.field("x_2") > X, suffix="_2"
    ),
} | {f"{join.__name__} --left-on user --how left": join("user", how="left") for join in JOINS}


@pytest.fixture(autouse=True)
def files(tmp_path):
    for name, records in {"left": LEFT, "right": RIGHT}.items():
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, records)))


@pytest.mark.parametrize("command", CASES)
def test_a_pattern_gives_what_it_gives_in_python(cli, command):
    pattern = CASES[command]
    paths = ["left.jsonl", "right.jsonl"][: len(catalog.input_names(type(pattern)))]
    found = cli("run", *shlex.split(command), *paths, "--backend", "inline").records()
    with mr.Engine(backend="inline"):
        assert found == pattern(*map(mr.read, paths)).collect() != []


def test_every_listed_pattern_is_tested_here(cli):
    listed = [line.split()[0] for line in cli("list").out.splitlines() if line.startswith(" ")]
    tested = {*map(type, CASES.values()), f.BloomFiltering, j.CompositeJoin}
    assert {catalog.find(name)[1] for name in listed} == tested


def test_a_session_takes_its_gap_as_a_timedelta(cli, tmp_path):
    (tmp_path / "visits.csv").write_text("at\n2024-01-01T10:00\n2024-01-01T10:30\n2024-01-01T11:01")
    words = ["run", "window", "visits.csv", "--order-by", "at", "--functions"]
    found = cli(*words, "n=session(timedelta(minutes=30))").records()
    assert [visit["n"] for visit in found] == [1, 1, 2]
    assert "lag, lead, overall, rank, row-number" in cli(*words, "n=count", status=2).err


def test_a_saved_bloom_filter_filters(cli):
    cli("bloom", "right.jsonl", "--field", "user", "--where", "x > 3", "-o", "users.bloom")
    found = cli("run", "bloom-filtering", "left.jsonl", "--field=user", "--bloom=users.bloom")
    assert found.records() == [record for record in LEFT if record["user"] == 1]


def test_written_buckets_join_with_no_shuffle(cli):
    for name in ("left", "right"):
        cli("run", "bucket", f"{name}.jsonl", "--on", "user", "--buckets", 2, "-o", name)
    done = cli("run", "composite-join", "left", "right", "--left-on", "user", "--counters")
    assert len(done.records()) == 9
    assert "SHUFFLED_RECORDS" not in done.err


def test_each_input_of_a_join_is_prepared_on_its_own(cli):
    words = "--left-on user --where 'Id < 3' --select Id,user --right-where 'user > 1'"
    found = cli("run", "join", "left.jsonl", "right.jsonl", *shlex.split(words)).records()
    assert found == [{"Id": 2, "user": 2, "x": 3}] * 2


def test_help_shows_the_patterns_own_options(cli):
    text = cli("run", "join", "--help").out
    for words in ("join LEFT RIGHT", "--left-on", "By default, inner", "--right-select"):
        assert words in text
