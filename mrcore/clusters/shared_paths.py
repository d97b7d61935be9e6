"""The files that a run needs every worker to see, and what to tell the user if one cannot."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from mrcore.engine.plan.nodes import Scan, walk
from mrcore.engine.plan.schemas import Findings
from mrcore.engine.plan.stages import Goal
from mrcore.engine.sink import Sink, SinkOfRun
from mrcore.engine.source import InputFile, Source
from mrcore.stores.scratch import Scratch
from mrcore.stores.staging import Staging
from mrcore.stores.storage import Location


@dataclass(frozen=True)
class SharedPath:
    """A place that every worker must see. Two are equal if their `place` is."""

    place: Location
    file: Location = field(compare=False)
    size: int = field(compare=False)
    """The file that a worker is asked to read there, and how large it must be."""
    lack: str = field(compare=False)
    way_out: str = field(compare=False)


def shared_scratch(scratch: Scratch) -> SharedPath:
    """The run's own folder. The preflight writes the file that workers look for there."""
    marker = scratch.root / "preflight" / "question"
    if scratch.temporary:
        folder = scratch.root.parent
        lack = f"cannot use the work folder {folder}"
        way_out = "Give Engine(work_dir=) a shared folder or a URL."
    else:
        folder = scratch.root
        lack = f"cannot use the checkpoint folder {folder}"
        way_out = "Give the checkpoint, or the workflow, a shared folder or an hdfs:// URL."
    everywhere = "Every worker needs it, at the same path and as the driver's user. "
    return SharedPath(folder, marker, 1, lack, everywhere + way_out)


def shared_files(goals: Sequence[Goal]) -> Iterator[SharedPath]:
    """The inputs, and the folders of the sinks, which must have begun."""
    for node in walk(goal.node for goal in goals):
        if isinstance(node, Scan):
            yield from map(_shared_input, _sample_files(node.source))
    for goal in goals:
        staging = _staging_of(goal.sink)
        if staging and not staging.folder.store.distant:
            folder = staging.folder.parent
            way_out = "Write to a URL, or to a folder that every worker has at the same path."
            yield SharedPath(folder, staging.flag, 0, f"cannot see the output in {folder}", way_out)


def _shared_input(file: InputFile) -> SharedPath:
    way_out = "Read it from a URL, or from a folder that every worker has at the same path."
    if not file.location.store.distant:
        way_out += (
            " To copy it there, use `dataset.write(URL)` or `mrpatterns convert INPUT URL` on the"
            " local backend. Standard input and a .7z need that too, unless TMPDIR and"
            " MRPATTERNS_CACHE, where the driver unpacks them, are shared."
        )
    return SharedPath(
        file.location, file.location, file.size, f"cannot see the input {file}", way_out
    )


def _sample_files(source: Source) -> list[InputFile]:
    """The first and last file of a source. Asking every worker about every file is not cheap."""
    files = (source.source if isinstance(source, Findings) else source)._input_files
    return [*files[:1], *files[-1:]]


def _staging_of(sink: Sink | None) -> Staging | None:
    """Where a built-in sink's attempts write. A user's sink has no such folder."""
    staging = getattr(sink.sink if isinstance(sink, SinkOfRun) else sink, "staging", None)
    return staging if isinstance(staging, Staging) else None
