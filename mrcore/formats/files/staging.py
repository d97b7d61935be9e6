"""What the sinks of files and folders refuse alike."""

from __future__ import annotations

from collections.abc import Sized

from mrcore.errors import Error
from mrcore.stores.publish import make_lasting_folder, publish
from mrcore.stores.storage import Location


def move(source: Location, target: Location) -> None:
    """`publish` a file, in a folder that may not be there yet."""
    make_lasting_folder(target.parent)
    publish(source, target)


def check_written(receipts: Sized, target: Location) -> None:
    if not receipts:
        raise Error(f"Nothing was written to {target}: every task that wrote it was given up.")


def already_exists(target: Location) -> Error:
    return Error(f"{target} already exists. Give overwrite=True to replace it.")
