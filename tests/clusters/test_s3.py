import logging
import traceback
from concurrent.futures import ThreadPoolExecutor

import fsspec
import pytest

import mrcore as mr
from mrpatterns.meta import Workflow
from mrpatterns.organization import TotalOrderSort
from mrpatterns.summarization import WordCount
from tests.clusters.cases import SHAPE, Words, comments, local_answer, posts
from tests.clusters.contract import numbers
from tests.clusters.servers import KEY, SECRET, dask_client, s3_server
from tests.support import SAMPLE, comparable

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("s3")]


@pytest.fixture(scope="module")
def options(tmp_path_factory):
    with s3_server(tmp_path_factory.mktemp("s3")) as options:
        yield options


@pytest.fixture(scope="module")
def client(options, tmp_path_factory):
    with dask_client(tmp_path_factory.mktemp("dask"), threads=1) as client:
        yield client


@pytest.fixture
def s3(options):
    return fsspec.filesystem("s3", use_listings_cache=False, **options)


@pytest.fixture
def engine(client, options):
    return mr.Engine(backend=client, work_dir="s3://data/work", storage_options=options, **SHAPE)


def assert_no_credentials(*texts):
    for text in map(str, texts):
        assert KEY not in text and SECRET not in text, text


def test_input_shuffle_and_output_are_all_on_the_server(engine, options, s3):
    s3.put(str(SAMPLE / "Comments.xml"), "data/in/Comments.xml")
    source = mr.read("s3://data/in/Comments.xml", storage_options=options).select("Text")
    with engine:
        run = engine.run((source | Words()).sink("s3://data/words", storage_options=options))
        written = mr.read("s3://data/words", storage_options=options).collect()
    records, counters = local_answer("Job")
    assert [comparable(written)] == records
    assert run.counters["words"] == counters["words"]
    assert [stage.tasks for stage in run.stages] == [2, 2, 2]
    assert [name.split("/")[-1][:10] for name in s3.find("data/words")] == [
        "_SUCCESS",
        "part-00000",
        "part-00001",
    ]
    assert not [name for name in s3.find("data/work") if "/shuffle-" in name or "/signals" in name]


@pytest.mark.parametrize("name", ["one.csv.gz", "one.jsonl", "one.parquet"])
def test_a_sort_that_spills_writes_one_file(client, options, name):
    by_score = posts.select("Id", "Score") | TotalOrderSort("Score")
    remote = {"storage_options": options}
    with mr.Engine(backend=client, work_dir="s3://data/work", memory=6000, **remote, **SHAPE) as on:
        run = on.run(by_score.sink(f"s3://data/{name}", **remote))
        written = mr.read(f"s3://data/{name}", **remote).collect()
    assert run.counters["mrcore"]["SPILLED_RECORDS"]
    assert written == sorted(posts.select("Id", "Score"), key=lambda post: post["Score"])


def test_a_failed_run_leaves_nothing(client, options, s3):
    engine = mr.Engine(backend=client, work_dir="s3://data/failed/work", storage_options=options)
    failing = (comments | WordCount("Text")).map(lambda _: 1 / 0, types={"a": int})
    with pytest.raises(mr.JobError, match="ZeroDivisionError"):
        engine.run(failing.sink("s3://data/failed/out", storage_options=options))
    assert not [name for name in s3.find("data") if name.startswith("data/failed/")]


def test_a_misspelt_bucket_is_reported(options):
    with pytest.raises(mr.Error, match="Cannot write to s3://dtaa/work"):
        mr.Engine(work_dir="s3://dtaa/work", storage_options=options).run(numbers(1))


def test_credentials_are_in_no_log_report_or_stored_file(engine, client, options, s3, tmp_path):
    s3.pipe("data/private/in.jsonl", b'{"a": "x y"}\n{"a": \n')
    source = mr.read("s3://data/private/in.jsonl", on_error="skip", storage_options=options)
    counts, flow = source | WordCount("a"), Workflow(tmp_path)
    flow.step("counts", counts)
    logged, logger = [], logging.getLogger("mrcore")
    with engine, pytest.MonkeyPatch.context() as patch:
        patch.setattr(logger, "isEnabledFor", lambda level: True)
        patch.setattr(logger, "handle", lambda record: logged.append(record.getMessage()))
        sink = counts.sink("s3://data/private/out", storage_options=options)
        run = engine.run(sink)
        with pytest.raises(mr.JobError) as caught:
            engine.run(source.map(lambda _: 1 / 0))
        assert_no_credentials(engine, source, sink, run, counts.explain())
    with mr.Engine(backend="inline"):
        flow.run()
    stored = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    assert stored and any("Skipped s3://data/private/in.jsonl" in line for line in logged)
    assert_no_credentials(*logged, *stored, *s3.cat("data/private", recursive=True).values())
    assert_no_credentials(traceback.format_exception(caught.value))
    assert_no_credentials(client.get_worker_logs(), client.get_scheduler_logs())


USES = {
    "work_dir": lambda url, **options: mr.Engine(work_dir=url, **options).run(numbers(1)),
    "read": lambda url, **options: mr.read(f"{url}/a.csv", **options).collect(),
    "write": lambda url, **options: numbers(1).write(url, **options),
}


def refusal(use, url, **options):
    with pytest.raises((mr.Error, ValueError)) as caught:
        USES[use](url, **options)
    assert_no_credentials(traceback.format_exception(caught.value))
    return str(caught.value)


@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize("wrong", [{"secret": SECRET + "x"}, {"key": KEY + "X"}])
def test_refused_credentials_are_not_shown(options, use, wrong):
    assert "s3://data/refused" in refusal(use, "s3://data/refused", storage_options=options | wrong)


@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize("secret", [SECRET, f"{SECRET}/with+signs"])
def test_credentials_in_an_s3_url_are_refused_and_not_shown(options, use, secret):
    message = refusal(use, f"s3://{KEY}:{secret}@data/x", storage_options=options)
    assert "storage_options" in message


def test_a_signed_url_is_read_and_not_shown(options, s3):
    s3.pipe("data/signed.jsonl", b'{"a": 1}\n')
    url = s3.url("data/signed.jsonl")
    assert KEY in url
    source = mr.read(url)
    with ThreadPoolExecutor(1) as threads, mr.Engine(backend=threads) as engine:
        run = engine.run(source)
        assert run.outputs[0].collect() == [{"a": 1}]
        with pytest.raises(mr.JobError) as failed:
            engine.run(source.map(lambda _: 1 / 0))
        s3.rm("data/signed.jsonl")
        with pytest.raises(mr.Error) as unseen:
            mr.Engine(backend=threads).run(source)
        errors = map(traceback.format_exception, [failed.value, unseen.value])
        assert_no_credentials(source, source.explain(), run, *errors)
