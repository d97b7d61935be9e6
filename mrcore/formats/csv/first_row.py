"""Whether the first row of a CSV file is a row of names or a record, going by the rows below."""

from __future__ import annotations

import itertools
import re
from collections import Counter
from collections.abc import Sequence
from typing import Literal

from mrcore.formats.text.cell_types import family_of

Verdict = Literal["names", "record"] | None
"""None where the rows do not show, as when they are all text."""

_PERIOD = re.compile(r"(18|19|20|21)\d\d(\d\d){0,2}")
"""A year, a month or a day, such as 2019 or 201901."""


def judge(first: Sequence[str], below: Sequence[Sequence[str]]) -> Verdict:
    """A row of names differs in kind from some column, or its numbers are labels.

    >>> below = [["Ann", "31", "7"], ["Bo", "25", "9"]]
    >>> judge(["name", "2019", "2020"], below), judge(["Cy", "40", "8"], below)
    ('names', 'record')
    """
    values = {}
    for at, name in enumerate(first):
        column = [row[at] for row in below if at < len(row)]
        own, usual = family_of(name), _usual_family(column)
        if own == "null" and (name or at):  # an empty first name is that of pandas' index
            continue
        if usual not in ("null", "text", own):
            return "names"
        if own not in ("null", "text") and (usual == own or at == 0):
            values[at] = name
    if not values:
        return None
    return "names" if _are_labels(values, below) else "record"


def _usual_family(cells: Sequence[str]) -> str:
    families = Counter(map(family_of, cells))
    del families["null"]
    return max(families, key=lambda family: (families[family], family != "text"), default="null")


def _are_labels(values: dict[int, str], below: Sequence[Sequence[str]]) -> bool:
    """Whether these cells are periods or a series, as in a pivot table, and those below are not."""
    names = list(values.values())
    rows = [[row[at] for at in values if at < len(row) and row[at]] for row in below]
    cells = [cell for row in rows for cell in row]
    # pandas numbers the columns that have no names. Above integers, that may be a record.
    numbered = len(names) > 1 and names == list(map(str, range(len(names))))
    if numbered and cells and all("." in cell for cell in cells):
        return True
    if all(map(_PERIOD.fullmatch, names)):
        if not all(map(_PERIOD.fullmatch, cells)):
            return True
    elif 0 in values or len(names) < 3:
        return False
    return _is_series(names) and not all(map(_is_series, rows))


def _is_series(texts: Sequence[str]) -> bool:
    """Whether they are numbers in equal steps. Two are enough if the step is 1."""
    try:
        steps = {round(float(b) - float(a), 9) for a, b in itertools.pairwise(texts)}
    except ValueError:
        return False
    return len(steps) == 1 and steps != {0} and (len(texts) > 2 or steps == {1})
