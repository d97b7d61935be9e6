"""Plans that run on only some of their files: those that are new, or that could be read whole."""

from __future__ import annotations

import hashlib
import secrets
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import pyarrow as pa

from mrcore.engine.plan.nodes import Map, Node, Scan, Shuffle, Stored, Union, walk
from mrcore.engine.plan.origins import origins_of
from mrcore.engine.plan.pending import Defer, Pending, with_stand_in
from mrcore.engine.plan.steps import Function
from mrcore.engine.sink import Origins, Sink
from mrcore.errors import Error
from mrcore.formats.files.folders import NoParts
from mrcore.formats.files.inputs import Input, pieces_by_file
from mrcore.formats.files.memory import Memory, Taken
from mrcore.formats.files.parts import PartsSink
from mrcore.formats.reading import memory_of
from mrcore.stores.storage import Location

Swaps = dict[Hashable, Node]
"""By token, what a run is to read in place of some nodes of its plan."""


def without_files_left_out(origins: Origins) -> Swaps | None:
    """What to read so that no new file is added in part. None if other splits were left out."""
    splits = [getattr(read, "split", None) for read in origins.left_out]
    left_out = {location for location, _ in pieces_by_file(splits)}
    swaps, dropped = Swaps(), set()
    for each, token in origins.sources.items():
        if each.new_for and (files := left_out & {file.location for file in each.files}):
            swaps[token] = Scan(each.without(files).source())
            dropped |= files
    return swaps if dropped == left_out else None


def inputs_digest(roots: Sequence[Node], steps: bool = False) -> str:
    """Text that changes with a plan's inputs, but with no code, library or time zone.

    With `steps`, it also changes with the expressions, which the names of built-in steps show.
    """
    nodes = walk(roots, with_stand_in)
    maps = [node.step for node in nodes if steps and isinstance(node, Map)]
    names = [step.name for step in maps if not step.python]
    stored = [str(node.output.files()) for node in nodes if isinstance(node, Stored)]
    scans = sorted(_identity(node) for node in nodes if isinstance(node, Scan))
    return _digest(*scans, *stored, *names)


def _identity(scan: Scan) -> str:
    source = scan.source
    if source._listed_input is not None:
        return _digest(*(f"{file} {file.size} {file.stamp}" for file in source._listed_input.files))
    return str(source._records_digest() or source.version())


def _digest(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode(errors="replace")).hexdigest()[:32]


class _Leaf(NamedTuple):
    """A source of a plan, and what lies between it and the output."""

    scan: Scan
    looked_up: bool = False
    """Whether this is a later input of a step that has several, such as a join's right side."""
    shuffled: bool = False
    mixed: bool = False
    """Whether the leaf is in a union that is then shuffled, which may be a join as well."""
    steps: tuple[Defer, ...] = ()
    """The earlier steps of the workflow that lie between the source and the output."""


@dataclass
class Load:
    """What an appending step of a workflow has yet to add to its output."""

    step: str
    output: Location
    memory: Memory
    upserts: bool
    swaps: Swaps = field(default_factory=dict)
    marks: list[str] = field(default_factory=list)
    """Ids for the inputs that are not files."""
    looked_up: list[Taken] = field(default_factory=list)
    has_news: bool = False
    known_by_files: bool = True
    """Whether all the added records come from files, so the step's code need not be compared."""

    def plan(self, root: Node) -> None:
        leaves = list(self._leaves(root))
        if told := [leaf for leaf in leaves if self._is_new_for_output(leaf.scan)]:
            feeds, lookups = told, []
        else:
            feeds = [leaf for leaf in leaves if not leaf.looked_up]
            tokens = {leaf.scan.token for leaf in feeds}
            lookups = [leaf for leaf in leaves if leaf.scan.token not in tokens]
        self.known_by_files = bool(feeds) and all(leaf.scan.source._listed_input for leaf in feeds)
        scans = {leaf.scan.token: leaf.scan for leaf in feeds}
        found = {token: self._narrow(scan) for token, scan in scans.items()}
        self.has_news = not feeds or any(has_news for has_news, _ in found.values())
        if told and (mark := _mark_of_other_records(root, self.output, self.step)):
            self.known_by_files = False
            if not self.memory.has_run(mark, self.output):
                self.marks, self.has_news = [mark], True
        narrowed = [leaf for leaf in feeds if found[leaf.scan.token][1]]
        for leaf in lookups:
            self._check_lookup(leaf.scan, feed_has_grown=bool(narrowed))
        for leaf in narrowed if self.has_news else ():
            if leaf.mixed and not told and not found[leaf.scan.token][0]:
                raise self._unsure(f"nothing is new in {leaf.scan.source}")
            for step in leaf.steps:
                self._compute_anew(step, leaf.scan)

    def _is_new_for_output(self, scan: Scan) -> bool:
        return scan.source._listed_input is not None and scan.source._listed_input.is_for(
            self.output
        )

    def _leaves(self, root: Node) -> Iterator[_Leaf]:
        to_do: list[tuple[Node, _Leaf]] = [(root, _Leaf(None))]  # type: ignore[arg-type]
        done = set()
        while to_do:
            node, way = to_do.pop()
            if (visit := (id(node), way)) in done:
                continue
            done.add(visit)
            inputs = node.inputs
            if isinstance(node, Scan):
                yield way._replace(scan=node)
            elif isinstance(node, Pending) and (stand_in := node.stand_in()):
                inputs = (stand_in,)
                if isinstance(node, Defer) and not node.inputs:
                    way = way._replace(steps=(*way.steps, node))
            elif isinstance(node, Pending) and not inputs:  # an output that is read back
                if node.token not in self.swaps:
                    self.swaps[node.token] = node.expand([])
                inputs = (self.swaps[node.token],)
            if isinstance(node, Union):
                to_do += [(each, way._replace(mixed=way.shuffled)) for each in inputs]
            elif inputs:
                way = way._replace(shuffled=way.shuffled or isinstance(node, Shuffle))
                to_do += [(each, way._replace(looked_up=True)) for each in inputs[1:]]
                to_do.append((inputs[0], way))

    def _narrow(self, scan: Scan) -> tuple[bool, bool]:
        """Read only what is new of a source. Says whether any is new, and whether any is old."""
        listed: Input | None = scan.source._listed_input
        if listed is not None:
            new = listed.only_new(self.output, self.memory, self.step, again=self.upserts)
            self.swaps[scan.token] = Scan(new.source())
            return bool(new.files), len(new.files) < len(set(listed.files))
        if self._note(scan):
            return True, False
        self.swaps[scan.token] = Scan(NoParts(scan.source.schema or pa.schema([])))
        return False, True

    def _note(self, scan: Scan) -> bool:
        """Whether the output has not had this source, which is not files, from this step."""
        identity = _identity(scan)
        mark = _digest(self.step, identity)
        if identity != "None" and self.memory.has_run(mark, self.output):
            return False
        self.marks.append(mark)
        return True

    def _check_lookup(self, scan: Scan, feed_has_grown: bool) -> None:
        """A lookup is read whole. Raises if this one may be what brings the new records."""
        listed: Input | None = scan.source._listed_input
        if listed is None:
            if _identity(scan) != "None" and self._note(scan) and not self.has_news:
                raise self._unsure(f"only {scan.source} changed")
        elif not listed.seen_of(self.output):
            changed = listed.only_new(self.output, self.memory, self.step, again=True)
            taken = changed.taken()
            self.looked_up += [*taken, *changed.touched]
            if taken and not self.has_news:
                raise self._unsure(f"only {taken[0].path} changed")
            known = {name for file in self.memory.files for name in (file.path, file.relative)}
            more = [file for file in taken if not known & ({file.path, file.relative} - {None})]
            if more and feed_has_grown and not listed.outputs:
                raise self._unsure(f"{more[0].path} is new too")

    def _unsure(self, why: str) -> Error:
        return Error(
            f"Step {self.step!r} cannot tell which of its inputs brings new records for "
            f"{self.output}, since {why}. Read that input with new_for= and the output's path. "
            "The others are then read whole."
        )

    def _compute_anew(self, step: Defer, scan: Scan) -> None:
        """An earlier step's stored output has the old records too, so run its plan on the new."""
        assert step.like is not None
        if not is_by_record(step.like):
            raise Error(
                f"Step {self.step!r} reads an earlier step that is computed from all of "
                f"{scan.source}, and {self.output} has some of those records already. Make the two "
                "one step, or read the input with new_for= and the output's path."
            )
        self.swaps[step.token] = step.like


def load_of(step: str, root: Node, sink: Sink) -> Load | None:
    """None unless the sink adds to an output, and the plan can be run on its new inputs alone."""
    if not isinstance(sink, PartsSink):
        return None
    upserts = sink.mode == "upsert"
    if sink.mode != "append" and not (upserts and is_by_record(root)):
        return None
    load = Load(step, sink.target, memory_of(sink.target), upserts)
    load.plan(root)
    return load


def planned(records: Node, sink: Sink, load: Load | None) -> Node:
    """The plan that a sink is to write for these records."""
    if not isinstance(sink, PartsSink):
        return records
    if load is not None:
        sink.marks, sink.looked_up = load.marks, load.looked_up
    elif idle := _plan_new_files(records, sink):
        return idle
    if sink.mode != "upsert":
        return records
    from mrcore.formats.upsert import upserted

    return upserted(records, sink)


def _plan_new_files(records: Node, sink: PartsSink) -> Node | None:
    """Check a write from `new_for`. If nothing is new, gives an empty plan to run instead.

    With no files to show the fields, the real plan may fail.
    """
    inputs, output = origins_of(records, {}, ()).sources, sink.target
    feeds = [each for each in inputs if each.is_for(output)]
    if not feeds or (sink.mode == "overwrite" and any(each.seen_of(output) for each in inputs)):
        return None
    if sink.mode == "overwrite" and memory_of(output).files:
        raise Error(
            f"new_for leaves out the files that {output} has taken in, so overwrite=True would "
            "lose their records. Pass append=True or upsert=. To load every file again, delete "
            "the output first."
        )
    mark = _mark_of_other_records(records, output)
    if mark and not (sink.mode == "append" and memory_of(output).has_run(mark, output)):
        sink.marks = [mark]
    if sink.marks or any(each.files for each in feeds):
        return None
    return Scan(replace(feeds[0], open=lambda _: NoParts(pa.schema([]))).source())


def _mark_of_other_records(root: Node, output: Location, step: str = "") -> str | None:
    """An id for the records that a union adds to those of the new files. None if there are none."""

    def has_new_files(node: Node) -> bool:
        return any(each.is_for(output) for each in origins_of(node, {}, ()).sources)

    def is_other(node: Node) -> bool:
        inputs = origins_of(node, {}, ()).sources
        return not any(each.is_for(output) or each.seen_of(output) for each in inputs)

    unions = (n for n in walk([root], with_stand_in) if isinstance(n, Union) and has_new_files(n))
    if not (others := [node for union in unions for node in union.inputs if is_other(node)]):
        return None
    scans = (node for node in walk(others, with_stand_in) if isinstance(node, Scan))
    if any(_identity(scan) == "None" for scan in scans):  # a source with no version is always new
        return secrets.token_hex(16)
    return _digest(step, inputs_digest(others))


def is_by_record(root: Node) -> bool:
    """Whether the plan gives the same records if it is run on each file apart."""

    def qualifies(node: Node) -> bool:
        if isinstance(node, Map):
            return len(node.inputs) == 1 and (
                node.step.by_record or not isinstance(node.step, Function)
            )
        if isinstance(node, Scan):
            return node.source._listed_input is not None
        return isinstance(node, Union) or (
            isinstance(node, Defer) and node.like is not None and not node.inputs
        )

    return all(map(qualifies, walk([root], with_stand_in)))
