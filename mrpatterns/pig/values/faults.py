"""Faults in the data that Pig passes over. The job ends with one warning for each kind."""

from __future__ import annotations

from mrcore import plan
from mrpatterns.pig.values.types import Type


def warn_of_failed_cast(target: Type) -> None:
    plan.warn(
        f"Some values could not be read as {target.kind}, and became null. "
        "Look for a header, a wrong delimiter, or another way to write them."
    )


def warn_of_missing_delimiter(delimiter: str) -> None:
    plan.warn(
        f"Some lines have no {delimiter!r}, so all their fields but the first are null. "
        "Name the file's delimiter, as in USING PigStorage(';')."
    )


def warn_of_bad_text() -> None:
    plan.warn("Some text is not UTF-8, so it has lost characters. Save the file as UTF-8.")
