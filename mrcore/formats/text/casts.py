"""The warning for numbers that a float would round."""

from __future__ import annotations

import pyarrow as pa
import pyarrow.compute as pc

from mrcore.engine.attempt import current


def warn_if_rounded(texts: pa.Array, floats: pa.Array, name: str, file: object) -> None:
    """Warn if a number has digits that its float lacks, so that it may equal another number.

    A float holds any 15 digits. More are harmless if they are how that very float is printed.
    """
    if (pc.max(pc.binary_length(texts)).as_py() or 0) <= 16:
        return
    long = pc.match_substring_regex(texts, r"^[^eE]*[1-9](\D?\d){15}[^eE]*$")
    texts, floats = texts.filter(long), floats.filter(long)
    unusual = pc.not_equal(texts, floats.cast(pa.string()))
    for text, value in zip(*(c.filter(unusual).to_pylist() for c in (texts, floats)), strict=True):
        digits = "".join(filter(str.isdigit, text)).strip("0")
        as_long = _digits_of(f"{abs(value):.{max(len(digits), 1) - 1}e}")
        shortest = _digits_of(repr(abs(value))).strip("0")
        if digits not in (as_long, shortest):
            current().note(
                f"{file}: field {name!r} has numbers with more digits than a float holds, so "
                "some that differ may become equal. To keep them, give it the type str, or a "
                "pyarrow.decimal128, in types=. To accept that, give it the type float."
            )
            return


def _digits_of(number: str) -> str:
    """Without the point and the exponent."""
    return number.partition("e")[0].replace(".", "")
