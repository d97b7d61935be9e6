"""The survey: a first pass over a source whose fields only its records can show."""

from __future__ import annotations

import pickle
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from mrcore.base.source import Source
from mrcore.planner.nodes import Defer, Node, Scan, substitute, walk
from mrcore.planner.outputs import Output
from mrcore.planner.rewrite import prune_fields
from mrcore.records.batches import Batch, batch_of, numbers


class Survey(Source):
    """The findings about each split of a source, as records, so that a survey is a plain job."""

    schema = pa.schema([("finding", pa.uint8())])

    def __init__(self, source: Source) -> None:
        self.source, self.size, self.python = source, source.size, source.python

    def splits(self, size: int) -> Sequence[Any]:
        return self.source.splits(size)

    def read(self, split: Any, fields: Sequence[str] | None) -> Iterable[Batch]:
        finding = pickle.dumps(self.source.survey(split))
        yield batch_of({"finding": np.frombuffer(finding, np.uint8)})

    def narrowed(self, split: Any) -> Source:
        return Survey(self.source.narrowed(split))

    def settle_from(self, output: Output) -> Source:
        pickled = [
            b"".join(numbers(batch["finding"]).tobytes() for batch in file.segment().read())
            for file in output.files()
            if file.records
        ]
        return self.source.settle(list(map(pickle.loads, pickled)))

    def __str__(self) -> str:
        return f"the fields of {self.source}"


def needs_survey(scan: Scan) -> bool:
    """Whether the plan wants a field that the source has not declared."""
    source = scan.source
    if source.settled or source.schema is None or scan.fields is None:
        return not source.settled
    return not scan.fields.issubset(source.schema.names)


def unsettled_scans(node: Node) -> list[Scan]:
    """The sources whose survey might add to the fields of a node."""
    stand_ins = {n.token: n.like for n in walk([node], True) if isinstance(n, Defer) and n.like}
    nodes = walk(prune_fields(substitute([node], stand_ins)))
    return [scan for scan in nodes if isinstance(scan, Scan) and needs_survey(scan)]


def settled_scans(roots: Iterable[Node]) -> dict[Hashable, Node]:
    """By token, since one branch of a plan may hold a settled copy of another's source."""
    scans = [node for node in walk(roots, likes=True) if isinstance(node, Scan)]
    return {scan.token: scan for scan in scans if scan.source.settled}
