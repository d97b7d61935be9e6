"""Jobs that overlap at one output, and are retried, interrupted and killed, beside a plain model.

Each job has a thread, but only one runs at a time. A job makes its plan and waits, either before
it runs or before it commits. So any other jobs can come between its plan and its commit.
"""

import contextlib
import csv
import functools
import itertools
import threading
import uuid
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

import mrcore as mr
from mrcore.formats.files.parts import PartsSink
from mrcore.formats.writing import open_sink
from mrcore.stores import lease
from mrcore.stores.storage import Location

SCHEMA = pa.schema({"id": pa.int64(), "day": pa.string(), "n": pa.int64()})
CHANGES = "open", "make_folder", "rename", "link", "exchange", "remove", "remove_all", "write_if"

KINDS = st.sampled_from(["append", "upsert", "rewrite", "load", "partitions", "replace"])
DAYS_BY_ID = st.dictionaries(st.integers(0, 5), st.sampled_from("ab"), min_size=1, max_size=3)
FAULTS = st.none() | st.tuples(st.sampled_from(["kill", "ctrl-c", "error"]), st.integers(0, 14))


class Killed(BaseException):
    pass


@dataclass
class Model:
    records: list[tuple[int, str, int]] = field(default_factory=list)
    runs: set[str] = field(default_factory=set)
    files: set[str] = field(default_factory=set)

    def apply(self, job, inbox):
        """What a job does if nothing comes between its plan and its commit."""
        new = job.records
        if job.kind in ("append", "upsert"):
            if job.run_id in self.runs:
                return
            self.runs.add(job.run_id)
        if job.kind == "load":
            new = [record for name in job.new_files - self.files for record in inbox[name]]
            self.files |= job.new_files
        elif job.kind == "rewrite":
            self.records, new = [], [(id, day, n + 1) for id, day, n in self.records if id]
        elif job.kind == "replace":
            self.records, self.runs, self.files = [], set(), set()
        elif job.kind != "append":
            at = 0 if job.kind == "upsert" else 1
            self.records = [old for old in self.records if old[at] not in {r[at] for r in new}]
        self.records = self.records + new


@dataclass
class Job:
    kind: str
    records: list[tuple[int, str, int]]
    run_id: str
    waits_to_commit: bool = True
    new_files: frozenset[str] = frozenset()
    overtaken: bool = False
    """Whether another job has tried to commit since this one made its plan."""
    error: BaseException | None = None
    thread: Any = None
    waiting: threading.Event = field(default_factory=threading.Event)
    released: threading.Event = field(default_factory=threading.Event)

    def wait(self):
        self.waiting.set()
        self.released.wait()


class Commits(RuleBasedStateMachine):
    def __init__(self, url, format, inbox, options):
        super().__init__()
        name = uuid.uuid4().hex
        self.path, self.inbox_folder = f"{url}/{name}/out", inbox / name
        self.format, self.options, self.name = format, options, name
        self.model, self.inbox, self.waiting, self.ended = Model(), {}, [], []
        self.numbers = itertools.count(0, 100)
        self.inbox_folder.mkdir()

    @initialize(partitioned=st.booleans(), rows_per_file=st.sampled_from([None, 1]))
    def create(self, partitioned, rows_per_file):
        self.partitioned, self.rows_per_file = partitioned, rows_per_file
        self.model.records = self._records({0: "a", 1: "a", 2: "b"})
        keys = "day" if partitioned else None
        _dataset(self.model.records).write(self.path, self.format, keys, **self.options)

    @precondition(lambda self: len(self.waiting) < 3)
    @rule(kind=KINDS, days=DAYS_BY_ID, waits_to_commit=st.booleans())
    def start(self, kind, days, waits_to_commit):
        if kind == "partitions" and not self.partitioned:
            kind = "append"
        job = Job(kind, self._records(days), uuid.uuid4().hex, waits_to_commit)
        if kind == "load":
            self.inbox[name := f"{len(self.inbox)}.csv"] = job.records
            with open(self.inbox_folder / name, "w", newline="") as file:
                csv.writer(file).writerows([SCHEMA.names, *job.records])
        self._start(job)

    @precondition(lambda self: self.ended and len(self.waiting) < 3)
    @rule(pick=st.integers(1, 3))
    def retry(self, pick):
        job = self.ended[-pick:][0]
        self._start(Job(job.kind, job.records, job.run_id))

    @rule(kind=KINDS, days=DAYS_BY_ID, fault=FAULTS)
    def run_at_once(self, kind, days, fault):
        self.start(kind, days, waits_to_commit=True)
        self.finish(-1, fault)

    @precondition(lambda self: self.waiting)
    @rule(pick=st.integers(0, 2), fault=FAULTS)
    def finish(self, pick, fault):
        job, before = self.waiting.pop(pick % len(self.waiting)), self._version()
        with self._failing(*fault or (None, 0)) as struck:
            job.released.set()
            job.thread.join()
        self.ended.append(job)
        for other in self.waiting:
            other.overtaken = True
        landed = self._version() != before
        if landed or job.error is None:
            self.model.apply(job, self.inbox)
        if job.error is not None and not struck:
            assert isinstance(job.error, mr.Error) and job.overtaken and not landed, job.error
        elif job.error is not None and fault[0] != "kill":
            said = " ".join([str(job.error), *getattr(job.error, "__notes__", ())])
            assert "may have been published" in said or landed == ("was published" in said), said

    @invariant()
    def holds_the_records_of_the_model(self):
        found = [tuple(record.values()) for record in mr.read(self.path, **self.options)]
        assert sorted(found) == sorted(self.model.records)

    def teardown(self):
        for job in self.waiting:
            job.released.set()
            job.thread.join()

    def _records(self, days):
        return [(id, day, next(self.numbers)) for id, day in days.items()]

    def _version(self):
        return open_sink(self.path, self.format, overwrite=True, **self.options).load().number

    def _start(self, job):
        def run():
            try:
                with mr.Engine(backend="inline", attempts=1) as engine:
                    sink = self._plan(job)
                    if job.waits_to_commit:
                        threading.current_thread().before_commit = job.wait
                    else:
                        job.wait()
                    engine.run(sink, run_id=None if job.kind == "load" else job.run_id)
            except BaseException as error:
                job.error = error
            job.waiting.set()

        job.new_files = frozenset(self.inbox.keys() - self.model.files)
        job.thread = threading.Thread(target=run, daemon=True)
        job.thread.start()
        job.waiting.wait()
        self.waiting.append(job)

    def _plan(self, job):
        records, mode = _dataset(job.records), {"append": True}
        if job.kind == "load":
            records = mr.read(self.inbox_folder, new_for=self.path, **self.options)
        elif job.kind == "upsert":
            mode = {"upsert": "id"}
        elif job.kind != "append":
            mode = {"overwrite": "partitions" if job.kind == "partitions" else True}
        if job.kind == "rewrite":
            records = mr.read(self.path, **self.options).filter(mr.field("id") != 0)
            records = records.with_fields(n=mr.field("n") + 1)
        keys = "day" if self.partitioned else None
        options = mode | self.options | {"rows_per_file": self.rows_per_file}
        return records.sink(self.path, self.format, keys, **options)

    @contextlib.contextmanager
    def _failing(self, fault, changes):
        """After that many changes to the store, the job fails. A killed job can change no more."""
        struck, done = [], itertools.count()
        errors = {"kill": Killed(), "ctrl-c": KeyboardInterrupt(), "error": OSError("It failed")}

        def counted(method):
            @functools.wraps(method)
            def change(store, path, *more, **options):
                if self.name not in path or "rb" in more:
                    return method(store, path, *more, **options)
                if struck and fault == "kill":
                    raise errors[fault]
                if next(done) != changes:
                    return method(store, path, *more, **options)
                if method.__name__ != "open":  # the change is made, and the job never hears
                    method(store, path, *more, **options)
                struck.append(fault)
                raise errors[fault]

            return change

        kind = type(Location.of(self.path, self.options.get("storage_options")).store)
        with pytest.MonkeyPatch.context() as patch:
            for name in CHANGES if fault else ():
                patch.setattr(kind, name, counted(getattr(kind, name)))
            yield struck


def _dataset(records):
    rows = [dict(zip(SCHEMA.names, record, strict=True)) for record in records]
    return mr.from_arrow(pa.Table.from_pylist(rows, SCHEMA))


def check_commits(url, format, tmp_path, share=1 / 4, steps=15, **options):
    """Run the machine on outputs below a URL, for that share of the usual number of examples."""
    commit = PartsSink.commit

    def waiting_commit(*arguments):
        getattr(threading.current_thread(), "before_commit", lambda: None)()
        commit(*arguments)

    examples = max(int(settings.default.max_examples * share), 1)
    with pytest.MonkeyPatch.context() as patch, mr.Engine(backend="inline"):
        patch.setattr(PartsSink, "commit", waiting_commit)
        patch.setattr(lease, "SECONDS", 0.05)  # only a killed job is ever waited for
        run_state_machine_as_test(
            lambda: Commits(url, format, tmp_path, options),
            settings=settings(max_examples=examples, stateful_step_count=steps),
        )
