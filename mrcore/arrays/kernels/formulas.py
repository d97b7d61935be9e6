"""Text that a spreadsheet would compute, if it were a cell of a CSV file."""

from __future__ import annotations

import pyarrow as pa
import pyarrow.compute as pc

from mrcore.errors import Error

_SUSPECT = r"^(?:[\t\r]|\s*[=+\-@])"
"""The text that `escape=True` escapes. A spreadsheet may mangle even harmless text."""
_NUMBER = r"^[+-](?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?$"

# A formula has spaces only in quotes or beside an operator. Prose has them between words.
_TERMS = r"""(?:"[^"]*"|\S|\s*[-+*/^&=<>(]\s*)*"""
_CALL = r"\pL[\pL\d_.]*\("
_REACHES_OUT = r"\b(?:HYPERLINK|WEBSERVICE|IMAGE|IMPORT[A-Z]+|DDE|RTD)\s*\("
_STARTS_A_PROGRAM = r"\|\s*(?:'[^']*'\s*!|[^\s!]+!\S)"  # a DDE link, as in cmd|'/C calc'!A0
_COMPUTED = (
    rf"(?is)^\s*(?:=\s*\S|[+\-@](?:\s*{_TERMS}{_CALL}|.*(?:{_REACHES_OUT}|{_STARTS_A_PROGRAM})))"
)


def guard_formulas(cells: pa.Array, escape: bool | None, way_out: str) -> pa.Array:
    """The cells as they are if `escape` is False, and with `'` before each suspect if it is True.

    With None, a cell that a spreadsheet would compute is an error that ends with `way_out`.

    >>> guard_formulas(pa.array(["=1+1", "-5", "a=b"]), True, "").to_pylist()
    ["'=1+1", '-5', 'a=b']
    """
    if escape is False:
        return cells
    suspects = pc.match_substring_regex(cells, _SUSPECT)
    if not suspects.true_count:
        return cells
    if escape:
        suspects = pc.and_not(suspects, pc.match_substring_regex(cells, _NUMBER))
        return pc.if_else(suspects, pc.utf8_replace_slice(cells, 0, 0, "'"), cells)
    doubtful = cells.filter(suspects)
    if formulas := doubtful.filter(pc.match_substring_regex(doubtful, _COMPUTED)):
        shown = formulas[0].as_py()[:60]
        raise Error(f"A spreadsheet would compute the text {shown!r} as a formula. {way_out}")
    return cells
