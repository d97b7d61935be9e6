"""Carrying out a script's actions. STOREs wait, so that those in a row run as one job."""

from __future__ import annotations

import functools
import logging
import sys
from collections.abc import Sequence

import pyarrow as pa

import mrcore as mr
from mrcore import plan
from mrpatterns.pig.logical import nodes, schema_files
from mrpatterns.pig.physical import checks, files, formats, lines, plain_types, translation
from mrpatterns.pig.physical.translation import Translation
from mrpatterns.pig.terms.core import Term

log = logging.getLogger("mrpatterns.pig")

_COMPRESSIONS = {"gz": "gzip", "bz2": "bzip2", "bz": "bzip2"}


class Session:
    def __init__(self) -> None:
        self.runs: list[mr.Run] = []
        self._waiting: list[nodes.Store] = []
        self._translation = Translation()
        self._logged: set[nodes.Relation] = set()

    def carry_out(self, actions: Sequence[nodes.Action]) -> None:
        checks.check_outputs(actions)
        checks.check_removals(actions)
        for action in actions:
            if isinstance(action, nodes.Store):
                if any(checks.reads(action.relation, store.path) for store in self._waiting):
                    self._store()
                self._waiting.append(action)
                continue
            if not (isinstance(action, nodes.Show) and action.verb == "describe"):
                self._store()
            with action.statement.blamed():
                if isinstance(action, nodes.Show):
                    getattr(self, f"_{action.verb}")(action.alias, action.relation)
                elif isinstance(action, nodes.Command):
                    files.carry_out(action)
                    self._translation = Translation()  # a LOAD may now find other files
        self._store()

    def _dataset(self, relation: nodes.Relation) -> mr.Dataset:
        dataset = self._translation.dataset(relation)
        for each, pattern in self._translation.patterns_of(relation).items():
            if each not in self._logged:
                self._logged.add(each)
                log.info(_became(each, pattern))
        return dataset

    def _run(self, *outputs: mr.Dataset | plan.Write) -> mr.Run:
        run = mr.Engine.current().run(*outputs)
        self.runs.append(run)
        return run

    def _store(self) -> None:
        sinks = []
        for store in self._waiting:
            with store.statement.blamed():
                checks.check_free(store)
                sinks.append(self._sink(store))
        if sinks:
            self._run(*sinks)
            for store in self._waiting:
                if store.storage.saves_schema and store.relation.type.fields:
                    _save_schema(store)
            self._waiting, self._translation = [], Translation()

    def _sink(self, store: nodes.Store) -> plan.Write:
        if store.storage.format == "parquet":
            columns = plain_types.parquet_columns(store.relation.type)
            records = self._translation.evaluator.select(self._dataset(store.relation), columns)
            return records.sink(f"{store.path}/", "parquet")
        text = self._lines(store.relation, formats.stored(store.storage, store.relation.type))
        if header := formats.header(store.storage, store.relation.type):
            step = functools.partial(_with_header, header)
            text = plan.map_partitions(step, text, name="header", python=False)
        compression = _COMPRESSIONS.get(store.path.rpartition(".")[2])
        text = lines.broken_at_line_feeds(text)
        return text.sink(store.path, hadoop=True, compression=compression)

    def _lines(self, relation: nodes.Relation, line: Term) -> mr.Dataset:
        return self._translation.evaluator.select(self._dataset(relation), {"line": line})

    def _dump(self, alias: str, relation: nodes.Relation) -> None:
        run = self._run(self._lines(relation, formats.dumped(relation.type)))
        for batch in pa.RecordBatchReader.from_stream(run.outputs[0]):
            texts = (line.decode(errors="replace") for line in batch["line"].to_pylist())
            sys.stdout.writelines(f"{text}\n" for text in texts)

    def _describe(self, alias: str, relation: nodes.Relation) -> None:
        fields = ",".join(map(str, relation.type.fields))
        print(f"{alias}: {{{fields}}}" if fields else f"Schema for {alias} unknown.")

    def _explain(self, alias: str, relation: nodes.Relation) -> None:
        dataset = self._translation.dataset(relation)
        for each, pattern in self._translation.patterns_of(relation).items():
            print(_became(each, pattern))
        print(dataset.explain())

    def _illustrate(self, alias: str, relation: nodes.Relation) -> None:
        loads = [each for each in nodes.lineage(relation) if isinstance(each, nodes.Load)]
        inputs = []
        for load in loads:
            with load.blamed():
                inputs.append(translation.read(load))

        def job(*small: mr.Dataset) -> mr.Dataset:
            return Translation(dict(zip(loads, small, strict=True)).__getitem__).dataset(relation)

        print(mr.trace(job, *inputs))


def _became(relation: nodes.Relation, pattern: str) -> str:
    if relation.statement is None:
        return pattern
    words = " ".join(relation.statement.content.split()).rstrip(";")
    shown = words if len(words) <= 60 else words[:57] + "..."
    return f"line {relation.statement.line}: {shown}  ->  {pattern}"


def _save_schema(store: nodes.Store) -> None:
    type, folder = store.relation.type, plan.Location.of(store.path)
    (folder / schema_files.NAME).write(schema_files.text_for(type).encode())
    (folder / ".pig_header").write(f"{store.storage.delimiter.join(type.columns)}\n".encode())


def _with_header(header: bytes, task: plan.Task, batches: plan.Batches) -> plan.Batches:
    yield plan.batch_of({"line": plan.binary([header])})
    yield from batches
