"""Faults in the data that Pig passes over. Tasks count them, and the job ends with warnings."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

import mrcore as mr
from mrpatterns.pig.values.types import Type

_FAILED_CASTS = "Batches with a failed cast to"
_NO_DELIMITER = "Batches with no delimiter"
_NOT_UTF8 = "Batches with text that is not"


def count_failed_cast(target: Type) -> None:
    mr.increment(_FAILED_CASTS, target.kind)


def count_missing_delimiter(delimiter: str) -> None:
    mr.increment(_NO_DELIMITER, repr(delimiter))


def count_bad_text() -> None:
    mr.increment(_NOT_UTF8, "UTF-8")


def warnings(counters: Mapping[str, Mapping[str, int]]) -> Iterator[str]:
    for delimiter in sorted(counters.get(_NO_DELIMITER, ())):
        yield (
            f"Some lines have no {delimiter}, so all their fields but the first are null. "
            "Name the file's delimiter, as in USING PigStorage(';')."
        )
    if kinds := counters.get(_FAILED_CASTS):
        yield (
            f"Some values could not be read as {' or '.join(sorted(kinds))}, and became null. "
            "Look for a header, a wrong delimiter, or another way to write them."
        )
    if counters.get(_NOT_UTF8):
        yield "Some text is not UTF-8, so it has lost characters. Save the file as UTF-8."
