"""XML: an element for each record, with attributes for plain values and children for the rest."""

from __future__ import annotations

import re
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from mrcore.arrays.batches import Batch
from mrcore.arrays.types import is_number
from mrcore.errors import Error
from mrcore.formats.files.format import TextFormat
from mrcore.formats.formatting import (
    as_text,
    content,
    entries,
    escaped,
    joined,
    joined_items,
    null_where_null,
    texts,
)

# The Name production of XML 1.0, less the colon, which would need a namespace.
_START = (
    "A-Z_a-z\xc0-\xd6\xd8-\xf6\xf8-\u02ff\u0370-\u037d\u037f-\u1fff\u200c\u200d\u2070-\u218f"
    "\u2c00-\u2fef\u3001-\ud7ff\uf900-\ufdcf\ufdf0-\ufffd\U00010000-\U000effff"
)
_NAME = re.compile(f"(?!xmlns$)[{_START}][{_START}\\-.0-9\xb7\u0300-\u036f\u203f\u2040]*")

_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}
_ESCAPES |= {character: f"&#x{ord(character):X};" for character in "\n\r\t\x85\u2028\u2029"}
_FORBIDDEN = [chr(code) for code in [*range(32), 0xFFFE, 0xFFFF] if chr(code) not in _ESCAPES]
_CONTROLS = {
    "raise": dict.fromkeys(_FORBIDDEN, "\0"),
    "replace": dict.fromkeys(_FORBIDDEN, "\ufffd"),
    "reference": {character: f"&#x{ord(character):X};" for character in _FORBIDDEN},
}
_NIL = 'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:nil="true"'


class Xml(TextFormat):
    """Flat records give one `<row/>` a line, as in a Stack Exchange dump.

    `controls` is for the characters that XML forbids. "reference" writes `&#x1B;` as the dumps do,
    which loses nothing and which strict parsers refuse; "replace" writes U+FFFD.
    """

    extension = "xml"

    def __init__(self, root: str = "rows", row: str = "row", controls: str = "raise") -> None:
        for name in (root, row):
            if not _NAME.fullmatch(name):
                raise ValueError(f"{name!r} is not a name that XML allows for an element.")
        if root == row:
            raise ValueError("write(root=) and write(row=) must differ.")
        if controls not in _CONTROLS:
            raise ValueError(f"controls is one of {', '.join(_CONTROLS)}, not {controls!r}.")
        self.root, self.row, self.controls = root, row, controls

    def check(self, schema: pa.Schema) -> None:
        for field in schema:
            if not _NAME.fullmatch(field.name):
                raise Error(f"XML does not allow the name {field.name!r}. Rename that field.")
            self.check([field.type.field(index) for index in range(field.type.num_fields)])

    def header(self, schema: pa.Schema) -> str:
        return f'<?xml version="1.0" encoding="utf-8"?>\n<{self.root}>\n'

    def records(self, batch: Batch) -> pa.Buffer:
        return content(self._struct(self.row, batch.to_struct_array(), "  ", "\n"))

    def footer(self) -> str:
        return f"</{self.root}>\n"

    def _struct(self, tag: str, column: pa.Array, before: str = "", after: str = "") -> pa.Array:
        attributes, children = [], []
        for field, values in zip(column.type, column.flatten(), strict=True):
            if pa.types.is_nested(field.type):
                children.append(self._element(field.name, values))
            else:
                attributes.append(joined(f' {field.name}="', self._text(field.name, values), '"'))
        start = pa.repeat(texts(f"{before}<{tag}")[0], len(column))
        end = [">", *children, f"</{tag}>{after}"] if children else [f" />{after}"]
        return joined(start, *attributes, *end, null="")

    def _element(self, tag: str, column: pa.Array) -> pa.Array:
        """Each value as one element. Nulls stay null."""
        column = entries(column)
        if pa.types.is_struct(column.type):
            return null_where_null(column, self._struct(tag, column))
        if pa.types.is_list(column.type):
            items = joined(self._element("item", column.flatten()), null=f"<item {_NIL} />")
            return joined(f"<{tag}>", joined_items(column, items, ""), f"</{tag}>")
        return joined(f"<{tag}>", self._text(tag, column), f"</{tag}>")

    def _text(self, name: str, column: pa.Array) -> pa.Array:
        column = as_text(column)
        text = escaped(column, _ESCAPES | _CONTROLS[self.controls])
        if self.controls == "raise" and b"\0" in content(text).to_pybytes():
            value = column.filter(pc.match_substring(text, "\0"))[0].as_py()
            code = next(ord(character) for character in value if character in _FORBIDDEN)
            raise Error(
                f"Field {name!r} holds U+{code:04X}, which XML forbids. "
                "Give write(controls='reference') to keep it as the dumps do, or "
                "write(controls='replace') for well-formed XML."
            )
        return text

    def reader(self, schema: pa.Schema) -> tuple[str, dict[str, Any]]:
        like_a_dump = self.row == "row" and all(map(_in_dumps, schema.types))
        return "xml", {} if like_a_dump else {"row": self.row}


def _in_dumps(kind: pa.DataType) -> bool:
    """Whether the fast reader of `<row/>` elements knows how this type is formatted."""
    if pa.types.is_timestamp(kind):
        return not kind.tz
    return is_number(kind) or kind in (pa.string(), pa.bool_(), pa.date32())
