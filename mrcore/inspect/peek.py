"""Previewing a dataset's first records, without a long run."""

from __future__ import annotations

import copy
import itertools
import time
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import replace
from typing import Any

from mrcore.arrays.batches import Batch, concat, conform, empty
from mrcore.arrays.types import as_schema
from mrcore.engine.attempt import Attempt
from mrcore.engine.plan.nodes import Map, Node, Scan, Shuffle, Stored, substitute, walk
from mrcore.engine.plan.outputs import Output
from mrcore.engine.plan.pending import Cache, Defer, Limit, ReadBack, with_stand_in
from mrcore.engine.plan.tasks import Apply, TaskPlan
from mrcore.engine.run.backend import Backend
from mrcore.engine.run.collaborators import ErrorText
from mrcore.engine.source import Source
from mrcore.errors import Error
from mrcore.formats.files.splits import File, Split
from mrcore.formats.text.lines import EncodedSource
from mrcore.inspect.preview import Preview
from mrcore.workers.inline import Inline

RunOn = Callable[[Backend, Node], Output]
"""Computes a plan on a backend."""

SMALL = 8 << 20
"""The most bytes of input that a preview runs in full."""

SECONDS = 2.0
"""How long a preview's tasks may take."""

_HEAD = 1 << 20
_PYTHON = "the plan calls your Python"


class NotCheap(Error):
    """Why a dataset's records cannot be had cheaply."""


class Pieces(Source):
    """Batches in memory, a split each."""

    python = False

    def __init__(
        self, batches: Sequence[Batch], layout: Mapping[str, Any] | None = None, size: int = 0
    ) -> None:
        self.batches, self.schema = batches, batches[0].schema
        self.layout, self.size = layout, size

    def splits(self, size: int) -> Sequence[Batch]:
        return self.batches

    def read(self, split: Batch, fields: Sequence[str] | None) -> Iterable[Batch]:
        return [split]


def preview(node: Node, run: RunOn, rows: int = 10) -> Preview:
    """The first records if they are cheap, and otherwise the fields. It never raises an `Error`."""
    try:
        node = _current(node)
        nodes = walk([node], with_stand_in)
        if isinstance(node, Stored):
            output, whole = node.output, True
        elif any(map(_calls_user, nodes)):
            raise NotCheap(_PYTHON)
        elif any(isinstance(n, Defer) and not (n.like and n.inputs) for n in nodes):
            raise NotCheap("part of the plan is made only as it runs")
        else:
            output, whole = run_start(node, run, _Cautious())
        return Preview(output.schema, first(output, rows), output.records if whole else None)
    except Error as error:
        return Preview(node.schema, reason=str(error))


def run_start(node: Node, run: RunOn, backend: Backend) -> tuple[Output, bool]:
    """All the records of a small input, or those from the start of a large one; and whether all."""
    node = _current(node)
    nodes = walk([node], with_stand_in)
    leaves = [leaf for leaf in nodes if not leaf.inputs]
    if sum(map(_size, leaves)) <= SMALL:
        return run(backend, node), True
    if not all(map(_streams, nodes)):
        raise NotCheap("even its first records need a run over a large input")
    (start,) = substitute([node], {leaf.token: _start_of(leaf) for leaf in leaves})
    output = run(backend, start)
    return output, isinstance(node, Limit) and node.count == output.records


def first(output: Output, count: int) -> Batch:
    batches = []
    for batch in output.read():
        batches.append(batch[:count])
        if (count := count - len(batch)) <= 0:
            break
    return concat(batches)


def _current(node: Node) -> Node:
    """The plan over what is already cached or written. A preview fills no cache."""
    known: dict[Hashable, Node] = {}
    for each in walk([node], with_stand_in):
        if isinstance(each, Cache):
            known[each.token] = each.result() or each.stand_in()
        elif isinstance(each, ReadBack):
            known[each.token] = each.expand([])
    return substitute([node], known)[0]


def _calls_user(node: Node) -> bool:
    if isinstance(node, Scan):
        return not node.source._built_in
    if isinstance(node, Shuffle):
        return node.exchange.python
    return isinstance(node, Map) and node.step.python


def _size(leaf: Node) -> int:
    """About what a leaf decodes to."""
    if isinstance(leaf, Scan):
        files = leaf.source._input_files
        compressed = any(isinstance(file, File) and file.compression for file in files)
        return leaf.size * 8 if compressed else leaf.size
    return leaf.size if isinstance(leaf, Stored) else 0


def _streams(node: Node) -> bool:
    """Whether a node's first records come from the first records of its input."""
    return isinstance(node, Scan | Stored | Map | Limit) and len(node.inputs) <= 1


def _start_of(leaf: Node) -> Node:
    if isinstance(leaf, Stored):
        return Scan(Pieces([first(leaf.output, 1000)]))
    assert isinstance(leaf, Scan)
    return Scan(Pieces([_first_batch(leaf.source)]))


def _first_batch(source: Source) -> Batch:
    size = max(_HEAD, source.size >> 12)
    splits = source.splits(size)
    if source.schema is None:
        short = len(splits) * size * 4 > source.size
        source = source.settle(list(map(source.survey, splits[:1])) if short else _early(source))
    schema = as_schema(source.schema)
    batches = itertools.chain.from_iterable(source.read(s, schema.names) for s in splits[:8])
    return conform(next(filter(len, batches), empty(schema)), schema)


def _early(source: Source) -> list[Any]:
    """What inference finds in the first blocks of a file of lines that has no short split."""
    if isinstance(source, EncodedSource):
        file = source.files[0]
        if source.splittable(replace(file, compression=None)):
            lenient = copy.copy(source)
            lenient.on_error = "skip"  # the cut may fall inside a quoted cell
            return [lenient.survey(Split(file, 0, 2 * source.block_size))]
    raise NotCheap("its fields are known only once a large file has been read through")


class _Cautious(Inline):
    """Gives up on a run that proves slow, or in which a `defer` brings in the user's Python."""

    def __init__(self) -> None:
        self._deadline = time.monotonic() + SECONDS

    def submit(self, task: TaskPlan, attempt: Attempt, error_text: ErrorText) -> Future[Any]:
        if any(output.exchange and output.exchange.python for output in task.outputs):
            raise NotCheap(_PYTHON)
        attempt.tap = self._tap
        return super().submit(task, attempt, error_text)

    def _tap(self, place: object, items: Iterable[Any]) -> Iterable[Any]:
        if isinstance(place, Apply) and place.step.python:
            raise NotCheap(_PYTHON)
        for item in items:
            if time.monotonic() > self._deadline:
                raise NotCheap(f"it takes over {SECONDS:g} seconds")
            yield item
