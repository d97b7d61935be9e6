"""Writing a site's tables so that none appears until all are complete."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import mrcore as mr
from mrpatterns.stackexchange.tables import table_of_file


@contextmanager
def staged(folder: Path, suffix: str, overwrite: bool) -> Iterator[Path]:
    """A hidden folder to write in, whose files then become the tables of `folder`.

    Files that are not tables are left alone. Tables in another format are never replaced, since
    they may be the input.
    """
    try:
        present = sorted(folder.iterdir()) if folder.exists() else []
        old = [path for path in present if table_of_file(path.name)]
        for path in old:
            if path.name.lower().partition(".")[2] != suffix:
                raise mr.Error(f"{folder} already holds {path.name}. Choose another folder.")
        if old and not overwrite:
            raise mr.Error(f"{old[0]} exists. Pass overwrite=True to replace the site.")
        parent = folder if folder.exists() else folder.parent
        parent.mkdir(parents=True, exist_ok=True)
        with (
            mr.plan.locked(parent / f".writing-{folder.name[:50]}.lock"),
            tempfile.TemporaryDirectory(prefix=".writing-", dir=parent) as scratch,
        ):
            stage = Path(scratch, "site")
            stage.mkdir()
            yield stage
            if not folder.exists():
                mr.plan.publish(stage, folder)
                return
            stale = [path for path in old if not (stage / path.name).exists()]
            for path in sorted(stage.iterdir()):
                mr.plan.publish(path, folder / path.name)
            for path in stale:
                path.unlink(missing_ok=True)
    except OSError as error:
        raise mr.Error(f"Cannot write to {folder}: {error.strerror or error}.") from None
