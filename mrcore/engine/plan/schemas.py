"""Inferring schemas: a first pass over each source whose fields only its records can show."""

from __future__ import annotations

import logging
import pickle
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from mrcore.arrays.batches import Batch, batch_of, numbers
from mrcore.engine.plan.nodes import Map, Node, Scan, substitute, walk
from mrcore.engine.plan.outputs import Output
from mrcore.engine.plan.rewrite import wanted_fields
from mrcore.engine.plan.steps import Fields
from mrcore.engine.shuffle.files import fetched_ahead
from mrcore.engine.source import Source
from mrcore.errors import Error, InputError

Infer = Callable[[Sequence[Scan]], dict[Hashable, Node]]
"""Gives the scans with schemas, by token. A schema may cover only the `fields` of its scan."""


def infer_schemas(roots: list[Node], infer: Infer, prune: bool = True) -> list[Node]:
    """The plans, with a schema for every field that they need of each source.

    Rebuilding a plan checks it, so a misspelt field is reported here, in the plan as written.
    Without `prune`, they need every field.
    """
    if not any(isinstance(node, Scan) and node.open for node in walk(roots)):
        return roots
    if prune:
        roots = _infer_used_fields(roots, infer)
    while scans := _lacking_a_schema(roots, prune):
        # Sources with no schema go first: knowing theirs may spare the others a pass.
        first = [scan for scan in scans if scan.schema is None] or scans
        if not (inferred := infer(first)):  # `explain` reads nothing
            break
        roots = substitute(roots, inferred)
    _warn_of_doubts(roots)
    return roots


def _warn_of_doubts(roots: list[Node]) -> None:
    """No step is known to rely on these fields' types, but the user's Python may."""
    for node, wanted in wanted_fields(roots).items():
        for name, doubt in node.doubts.items() if isinstance(node, Scan) else ():
            if wanted is None or wanted & {name, name.partition(".")[0]}:
                logging.getLogger("mrcore").warning("%s", doubt)


def _infer_used_fields(roots: list[Node], infer: Infer) -> list[Node]:
    """Infer only the fields that are used, of each source that can, if the plans then fit."""
    used = wanted_fields(roots)
    # A step of several inputs asks each only for the fields that it has declared, if it has any.
    one_input = all(len(node.inputs) <= 1 for node in used)
    scans = [
        replace(node, fields=wanted)
        for node, wanted in used.items()
        if isinstance(node, Scan)
        and (node.source.schema is None or (one_input and needs_inference(node, wanted)))
        and wanted is not None
        and node.source.for_fields(wanted) is not node.source
    ]
    if not scans:
        return roots
    inferred = infer(scans)
    try:
        typed = substitute(roots, inferred)
    except InputError:
        raise
    except Error:  # inferring every field will show why, or mend it
        return roots
    return roots if _read_beyond_their_schemas(typed) else typed


def _lacking_a_schema(roots: Sequence[Node], prune: bool) -> list[Scan]:
    wanted = wanted_fields([*roots, *_read_beyond_their_schemas(roots)])
    return [
        node
        for node, fields in reversed(wanted.items())
        if isinstance(node, Scan) and needs_inference(node, fields if prune else None)
    ]


def _read_beyond_their_schemas(roots: Sequence[Node]) -> list[Node]:
    """The nodes from which a step reads a field that no source has declared."""
    steps = (node for node in walk(roots) if isinstance(node, Map) and node.schema is None)
    return [child for node in steps for child, _ in node.undeclared_reads()]


def needs_inference(scan: Scan, wanted: Fields) -> bool:
    """Whether a field may be wanted that the source has not declared."""
    if not scan.open:
        return False
    declared = scan.source.schema
    return declared is None or wanted is None or not wanted.issubset(declared.names)


class Findings(Source):
    """What `Source.survey` finds in each split, as records, so that inference is a plain job."""

    schema = pa.schema([("finding", pa.uint8())])

    def __init__(self, source: Source) -> None:
        self.source, self.size, self.python = source, source.size, source.python

    def splits(self, size: int) -> Sequence[Any]:
        return self.source.splits(size)

    def read(self, split: Any, fields: Sequence[str] | None) -> Iterable[Batch]:
        finding = pickle.dumps(self.source.survey(split))
        yield batch_of({"finding": np.frombuffer(finding, np.uint8)})

    def preferred_hosts(self, splits: Sequence[Any]) -> Sequence[Sequence[str]]:
        return self.source.preferred_hosts(splits)

    def narrowed(self, split: Any) -> Source:
        return Findings(self.source.narrowed(split))

    def inferred(self, output: Output) -> Source:
        """The source with its schema, given the output of the job."""
        pickled = [
            b"".join(numbers(batch["finding"]).tobytes() for batch in segment.read())
            for segment in fetched_ahead(output.segments(range(output.partitions), None))
        ]
        return self.source.settle(list(map(pickle.loads, pickled)))

    def __str__(self) -> str:
        return f"the fields of {self.source}"
