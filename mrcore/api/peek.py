"""A look at a dataset's first records, without a long run."""

from __future__ import annotations

import copy
import itertools
import time
from collections.abc import Hashable, Iterable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import replace
from typing import Any

from mrcore.api.dataset import Write
from mrcore.api.engine import Engine
from mrcore.base.errors import Error
from mrcore.base.source import Source
from mrcore.display.preview import Preview
from mrcore.planner.nodes import Defer, Map, Node, Scan, Shuffle, Stored, substitute, walk
from mrcore.planner.outputs import Output
from mrcore.planner.parts import Apply
from mrcore.planner.stages import Goal
from mrcore.readers.files import Split
from mrcore.readers.lines import EncodedSource
from mrcore.records.batches import Batch, concat, conform, empty
from mrcore.records.types import as_schema
from mrcore.runtime.backends.base import Backend, Inline
from mrcore.runtime.task import Assignment

SMALL = 8 << 20
"""The most bytes of input that a look runs in full."""

SECONDS = 2.0
"""How long a preview's tasks may take."""

_HEAD = 1 << 20
_PYTHON = "the plan calls your Python"


class NotCheap(Error):
    """Why a dataset's records cannot be had at a glance."""


class Pieces(Source):
    """Batches in memory, a split each."""

    python = False

    def __init__(self, batches: Sequence[Batch], layout: Mapping[str, Any] | None = None) -> None:
        self.batches, self.schema, self.layout = batches, batches[0].schema, layout

    def splits(self, size: int) -> Sequence[Batch]:
        return self.batches

    def read(self, split: Batch, fields: Sequence[str] | None) -> Iterable[Batch]:
        return [split]


def preview(node: Node, rows: int = 10) -> Preview:
    """The first records if they are cheap, and otherwise the fields. It never raises an `Error`."""
    try:
        node = _current(node)
        if isinstance(node, Stored):
            output, whole = node.output, True
        elif any(map(_calls_user, walk([node], likes=True))):
            raise NotCheap(_PYTHON)
        elif any(isinstance(n, Defer) and not (n.like and n.inputs) for n in walk([node], True)):
            raise NotCheap("part of the plan is made only as it runs")
        else:
            output, whole = glance(node, _Cautious())
        total = sum(file.records for file in output.files())
        return Preview(output.schema, first(output, rows), total if whole else None)
    except Error as error:
        return Preview(node.schema, reason=str(error))


def glance(node: Node, backend: Backend) -> tuple[Output, bool]:
    """All the records of a small input, or those from the start of a large one; and whether all."""
    node = _current(node)
    nodes = walk([node], likes=True)
    if whole := sum(_size(leaf) for leaf in nodes if not leaf.inputs) <= SMALL:
        plan = node
    elif all(map(_streams, nodes)):
        (plan,) = substitute([node], {n.token: _start_of(n) for n in nodes if not n.inputs})
    else:
        raise NotCheap("even its first records need a run over a large input")
    engine = inline_engine(backend, Engine.current()._settings.partitions)
    _, (output,) = engine._drive([Goal(plan)], engine._settings)
    found = sum(file.records for file in output.files())
    return output, whole or (isinstance(node, Defer) and node.enough == found)


def first(output: Output, count: int) -> Batch:
    batches = []
    for batch in output.read():
        batches.append(batch[:count])
        if (count := count - len(batch)) <= 0:
            break
    return concat(batches)


def inline_engine(backend: Backend, partitions: int | None) -> Engine:
    engine = Engine(backend="inline", partitions=partitions, attempts=1, progress=False)
    engine._backend = backend
    return engine


def _current(node: Node) -> Node:
    """The plan over what is already cached or written. A look fills no cache."""
    known: dict[Hashable, Node] = {}
    for defer in (n for n in walk([node], likes=True) if isinstance(n, Defer)):
        if defer.kept == [] and defer.like:
            known[defer.token] = defer.like
        elif not defer.inputs and defer.function.__module__ == Write.__module__:
            known[defer.token] = defer.function()
    return substitute([node], known)[0]


def _calls_user(node: Node) -> bool:
    if isinstance(node, Scan):
        return not type(node.source).__module__.startswith("mrcore.")
    if isinstance(node, Shuffle):
        return node.exchange.python
    return isinstance(node, Map) and node.step.python


def _size(leaf: Node) -> int:
    if isinstance(leaf, Stored):
        return sum(file.offsets[-1] for file in leaf.output.files())
    if not isinstance(leaf, Scan):
        return 0
    packed = any(getattr(file, "compression", None) for file in getattr(leaf.source, "files", ()))
    return leaf.source.size * (8 if packed else 1)


def _streams(node: Node) -> bool:
    """Whether a node's first records come from the first records of its input."""
    if isinstance(node, Defer):
        return node.enough is not None
    return isinstance(node, Scan | Stored | Map) and len(node.inputs) <= 1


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
    """What a survey finds in the first blocks of a file of lines that has no short split."""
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

    def submit(self, assignment: Assignment, python: bool) -> Future[Any]:
        if any(target.exchange and target.exchange.python for target in assignment.targets):
            raise NotCheap(_PYTHON)
        return super().submit(assignment, python)

    def tap(self, place: object, items: Iterable[Any]) -> Iterable[Any]:
        if isinstance(place, Apply) and place.step.python:
            raise NotCheap(_PYTHON)
        for item in items:
            if time.monotonic() > self._deadline:
                raise NotCheap(f"it takes over {SECONDS:g} seconds")
            yield item
