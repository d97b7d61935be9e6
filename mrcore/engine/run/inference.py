"""The job that infers the schemas of sources. Later runs reuse what it finds."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

from mrcore.engine.plan.nodes import Node, Scan
from mrcore.engine.plan.outputs import Output
from mrcore.engine.plan.schemas import Findings
from mrcore.engine.plan.stages import Goal
from mrcore.engine.plan.steps import Fields
from mrcore.engine.run.input_watch import stats_of
from mrcore.engine.source import Source

_inferred: dict[tuple[int, Fields], tuple[object, Source]] = {}
"""What earlier runs inferred: the source's state then, and its copy with a schema.

The key is the source's id, since a source may not be hashable, and the fields that were inferred.
"""


def infer(
    scans: Sequence[Scan], run: Callable[[Sequence[Goal]], list[Output]]
) -> dict[Hashable, Node]:
    """By token, the scans with a schema for at least their `fields`."""
    sources: dict[Hashable, Source] = {}
    to_read = []
    for scan in scans:
        state = _state_of(scan.source)
        earlier = (_inferred.get((id(scan.source), fields)) for fields in (None, scan.fields))
        if known := [found[1] for found in earlier if found and found[0] == state]:
            sources[scan.token] = known[0]
        else:
            source = scan.source if scan.fields is None else scan.source.for_fields(scan.fields)
            to_read.append((scan, Findings(source), state))
    outputs = run([Goal(Scan(findings)) for _, findings, _ in to_read]) if to_read else []
    for (scan, findings, state), output in zip(to_read, outputs, strict=True):
        sources[scan.token] = findings.inferred(output)
        if len(output.files()) == output.partitions:  # no split was given up
            key = id(scan.source), scan.fields
            _inferred[key] = state, sources[scan.token]
            weakref.finalize(scan.source, _inferred.pop, key, None)
    return {scan.token: replace(scan, source=sources[scan.token], fields=None) for scan in scans}


def _state_of(source: Source) -> object:
    """Equal for as long as the source's files stay as they are."""
    version = source.version()
    return (version, stats_of(source._input_files)) if version else object()
