"""The files that a run needs every worker to see, and what to tell the user if one cannot."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from mrcore.engine.plan.nodes import Scan, walk
from mrcore.engine.plan.schemas import Findings
from mrcore.engine.plan.stages import Goal
from mrcore.engine.sink import Sink, SinkOfRun
from mrcore.engine.source import Source
from mrcore.formats.files.folders import FolderSource
from mrcore.formats.files.splits import File, FileSource
from mrcore.stores.scratch import Scratch
from mrcore.stores.staging import Staging
from mrcore.stores.storage import Location


@dataclass(frozen=True)
class Need:
    """Equal needs are of the same place, so workers that have met one are not asked again."""

    place: Location
    file: File = field(compare=False)
    """What the worker is asked to read."""
    lack: str = field(compare=False)
    way_out: str = field(compare=False)


def scratch_need(scratch: Scratch) -> Need:
    """Its file is for the preflight to write."""
    marker = File(scratch.root / "preflight" / "question", 1)
    if scratch.temporary:
        folder = scratch.root.parent
        lack = f"cannot use the work folder {folder}"
        way_out: str = "Give Engine(work_dir=) a shared folder or a URL."
    else:
        folder = scratch.root
        lack = f"cannot use the checkpoint folder {folder}"
        way_out = "Give the Workflow or the checkpoint a shared folder or an hdfs:// URL."
    everywhere = "Every worker needs it, at the same path and as the driver's user. "
    return Need(folder, marker, lack, everywhere + way_out)


def file_needs(goals: Sequence[Goal]) -> Iterator[Need]:
    """Those of the inputs, and of the sinks, which must have begun."""
    for node in walk(goal.node for goal in goals):
        if isinstance(node, Scan):
            yield from map(_input_need, _sample_files(node.source))
    for goal in goals:
        staging = _staging_of(goal.sink)
        if staging and not staging.folder.store.distant:
            folder = staging.folder.parent
            way_out = "Write to a URL, or to a folder that every worker has at the same path."
            yield Need(folder, File(staging.flag, 0), f"cannot see the output in {folder}", way_out)


def _input_need(file: File) -> Need:
    way_out = "Read it from a URL, or from a folder that every worker has at the same path."
    if not file.location.store.distant:
        way_out += (
            " To copy it there, use `dataset.write(URL)` or `mrpatterns convert INPUT URL` on the"
            " local backend. Standard input and a .7z need that too, unless TMPDIR and"
            " MRPATTERNS_CACHE, where the driver unpacks them, are shared."
        )
    return Need(file.location, file, f"cannot see the input {file}", way_out)


def _sample_files(source: Source) -> list[File]:
    """The first and last file of a source. Asking every worker about every file is not cheap."""
    if isinstance(source, Findings):
        return _sample_files(source.source)
    if isinstance(source, FolderSource):
        return _sample_files(source.inner)
    return source.files[:1] + source.files[-1:] if isinstance(source, FileSource) else []


def _staging_of(sink: Sink | None) -> Staging | None:
    """A built-in sink has one."""
    staging = getattr(sink.sink if isinstance(sink, SinkOfRun) else sink, "staging", None)
    return staging if isinstance(staging, Staging) else None
