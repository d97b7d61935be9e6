"""Placement on three hosts that are threads. tests/hadoop has it on hosts with networks."""

import errno
import itertools
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import mrcore as mr
from mrcore.clusters import cluster
from mrcore.clusters.hosts import names_of, own_names
from mrcore.engine.run import scheduler
from mrcore.stores.storage import Block, Location
from tests.clusters.contract import Located, first_time, numbers
from tests.clusters.servers import wait_until

# Only labels: nothing is sent there.
A, B, C = HOSTS = ["203.0.113.1", "203.0.113.2", "203.0.113.3"]


def here():
    return threading.current_thread().name.partition("_")[0]


class ThreadHosts(cluster.Cluster):
    """A call goes to the first of its preferred hosts, or else of all hosts, that is least busy."""

    has_hosts = True

    def __init__(self, hosts, ignores, workers):
        super().__init__(None, workers)
        self.threads = {host: ThreadPoolExecutor(1, host) for host in hosts}
        self.calls = {host: [] for host in hosts}
        self.ignores = ignores
        """How many preferences it passes over, as a cluster may."""

    def measure(self):
        return len(self.threads)

    def measure_hosts(self):
        return dict.fromkeys(self.threads, 1)

    def start(self, call, prefer=()):
        if prefer and self.ignores:
            self.ignores, prefer = self.ignores - 1, [A]
        host = min(prefer or self.threads, key=lambda h: sum(not f.done() for f in self.calls[h]))
        self.calls[host].append(self.threads[host].submit(call))
        return self.calls[host][-1]


@pytest.fixture(autouse=True)
def a_thread_is_a_host(monkeypatch):
    monkeypatch.setattr(cluster, "own_names", lambda: frozenset([here()]))


def run_on(dataset, hosts=HOSTS, ignores=0, workers=None, **options):
    """With `workers=1`, each attempt is placed knowing how all earlier ones ended."""
    engine = mr.Engine(**{"speculation": False} | options)
    engine._backend = ThreadHosts(hosts, ignores, workers)
    return engine.run(dataset)


def where(record):
    return record | {"host": here()}


def fails_on(*hosts, error=None):
    def function(record):
        if here() in hosts:
            raise error or RuntimeError("a bad disk")
        return where(record)

    return function


def outcomes(run):
    return Counter(attempt.outcome for attempt in run.stages[0].attempts)


def test_a_free_host_gets_a_later_split_of_its_own(tmp_path):
    def in_step(record):
        """No host gets a round ahead, so none runs out of its own splits while others wait."""
        (tmp_path / f"{record['n'] % 4}-{here()}").touch()
        wait_until(lambda: len(list(tmp_path.glob(f"{record['n'] % 4}-*"))) == 3)
        return where(record)

    holders = [A] * 4 + [B] * 4 + [C] * 4
    run = run_on(mr.read(Located([[host] for host in holders])).map(in_step), attempts=1)
    assert run.outputs[0].collect() == [{"n": n, "host": host} for n, host in enumerate(holders)]
    assert run.counters["mrcore"]["DATA_LOCAL_MAPS"] == 12


def test_no_host_is_left_idle_for_the_sake_of_a_split():
    run = run_on(mr.read(Located([[A]] * 9)).map(where))
    ran = Counter(record["host"] for record in run.outputs[0])
    assert ran.keys() == {A, B, C}
    assert run.counters["mrcore"]["DATA_LOCAL_MAPS"] == ran[A]


def test_the_counter_follows_what_the_cluster_did_and_not_what_it_was_asked():
    run = run_on(mr.read(Located([[B], [C]])).map(where), ignores=1)
    assert [record["host"] for record in run.outputs[0]] == [A, C]
    assert run.counters["mrcore"]["DATA_LOCAL_MAPS"] == 1


def test_splits_on_hosts_outside_the_cluster_run_anywhere():
    run = run_on(mr.read(Located([["203.0.113.9"], []])))
    assert run.counters["mrcore"]["DATA_LOCAL_MAPS"] == 0


@pytest.mark.parametrize("hosts", [[A, B], [[A]]])
def test_a_source_that_gives_no_list_for_each_split_is_told_so(hosts):
    source = Located(hosts)
    source.splits = lambda size: range(2)
    source.preferred_hosts = lambda splits: hosts
    with pytest.raises(mr.Error, match="a list of hosts for each split"):
        run_on(mr.read(source))


def test_each_retry_goes_to_a_new_host_even_if_the_split_is_on_the_old():
    run = run_on(mr.read(Located([[A, B]])).map(fails_on(A, B)), attempts=3)
    assert run.outputs[0].collect() == [{"n": 0, "host": C}]
    assert run.counters["mrcore"]["DATA_LOCAL_MAPS"] == 0


def test_a_host_declines_a_retry_that_the_cluster_sends_back_to_it():
    run = run_on(numbers(1).map(fails_on(A)), ignores=3, attempts=2)
    assert outcomes(run) == {"failed": 1, "declined": 3, "committed": 1}


def test_a_task_that_has_failed_everywhere_still_gets_all_its_attempts(tmp_path):
    def fails(record):
        with open(tmp_path / "tries", "a") as tries:
            print(here(), file=tries)
        raise RuntimeError("a bad record")

    with pytest.raises(mr.JobError, match="a bad record"):
        run_on(numbers(1).map(fails), attempts=5)
    tries = (tmp_path / "tries").read_text().split()
    assert (tries[:3], len(tries)) == (HOSTS, 5)


def test_a_host_that_keeps_failing_gets_no_more_tasks(caplog):
    run = run_on(numbers(20).map(fails_on(A)), workers=1, attempts=2)
    assert outcomes(run) == {"failed": 3, "committed": 20}
    assert f"Host {A} gets no more tasks of this run" in caplog.text


def test_a_success_clears_a_hosts_failures(tmp_path, caplog):
    def every_other_on_a(record):
        if here() == A:
            turn = next(n for n in itertools.count() if first_time(tmp_path / str(n)))
            assert turn % 2
        return record

    run = run_on(mr.read(Located([[A]] * 12)).map(every_other_on_a), hosts=[A, B], workers=1)
    assert outcomes(run) == {"failed": 6, "committed": 12}
    assert "no more tasks" not in caplog.text


def test_half_of_the_hosts_stay_whatever_fails(caplog):
    run = run_on(numbers(12).map(fails_on(A, B)), workers=1)
    assert {record["host"] for record in run.outputs[0]} == {C}
    assert caplog.text.count("no more tasks") == 1


def test_one_hosts_full_disk_is_no_end_of_the_run():
    full = OSError(errno.ENOSPC, "No space left on device")
    assert run_on(numbers(1).map(fails_on(A, B, error=full))).outputs[0].count() == 1
    with pytest.raises(mr.Error, match="disk is full"):
        run_on(numbers(1).map(fails_on(A, B, C, error=full)))


def test_bad_input_is_not_tried_on_another_host():
    with pytest.raises(mr.InputError):
        run_on(numbers(1).map(fails_on(A, error=mr.InputError("a.csv", "it is cut short"))))


@pytest.mark.parametrize("options", [{"timeout": 0.5}, {"speculation": True}])
def test_an_attempt_that_hangs_is_replaced_on_another_host(options, tmp_path, monkeypatch):
    def hangs_on_a(record):
        if record["n"] == 0 and here() == A:
            wait_until((tmp_path / "given up").exists)
        return where(record)

    monkeypatch.setattr(scheduler, "STRAGGLER_SECONDS", 0.1)
    monkeypatch.setattr(ThreadHosts, "start", _first_host)
    monkeypatch.setattr(ThreadHosts, "interrupt", lambda *_: (tmp_path / "given up").touch())
    # With one split, no other task's timeout can free the attempt. A copy needs one that has ended.
    run = run_on(numbers(1 if "timeout" in options else 2).map(hangs_on_a), **options)
    assert run.outputs[0].collect()[0]["host"] in (B, C)


def _first_host(self, call, prefer=()):
    """Every call gets a thread of its own, on A unless it prefers other hosts."""
    return ThreadPoolExecutor(1, prefer[0] if prefer else A).submit(call)


def test_a_loopback_name_is_this_host():
    assert names_of("localhost") & own_names()
    assert names_of("127.0.1.1") & own_names()
    assert not names_of(A) & own_names()
    assert "127.0.0.1" not in own_names()  # every host has that one


@pytest.mark.parametrize("format", ["jsonl", "parquet"])
def test_a_files_split_is_where_most_of_its_bytes_are(format, monkeypatch, tmp_path):
    def blocks(location):
        asked.append(location)
        third = location.stat().size // 3
        ends = [0, third, 2 * third, location.stat().size]
        return [Block(*ends[at : at + 2], (host, "203.0.113.9")) for at, host in enumerate(HOSTS)]

    asked, url = [], f"memory://{tmp_path.name}/a=1/b.{format}"
    table = pa.table({"n": range(100_000, 130_000)})
    with Location.of(url).open("wb") as file:
        if format == "parquet":
            pq.write_table(table, file, row_group_size=10_000)
        else:
            file.write(b"".join(b'{"n": %d}\n' % n for n in table["n"].to_pylist()))
    monkeypatch.setattr(Location, "blocks", blocks)
    source = mr.read(f"memory://{tmp_path.name}")._node.source
    thirds, whole = source.splits(source.size * 2 // 5), source.splits(source.size * 2)
    assert list(map(set, source.preferred_hosts(thirds))) == [
        {host, "203.0.113.9"} for host in HOSTS
    ]
    assert len(asked) == 1
    assert source.preferred_hosts(whole) == [["203.0.113.9"]]
    Location.of(url).remove()
