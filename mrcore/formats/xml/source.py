"""The nested XML source: attributes and child elements become fields."""

from __future__ import annotations

import functools
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pyarrow as pa

from mrcore.arrays.batches import Batches
from mrcore.arrays.types import count_fields
from mrcore.engine.source import Combined
from mrcore.errors import InputError
from mrcore.formats.files.splits import File, Split, batch_rows, pieces_of
from mrcore.formats.text.cell_types import Reading, Shapes
from mrcore.formats.text.cells import as_text
from mrcore.formats.text.inferred import InferredSource, Keep, check_width
from mrcore.formats.text.locations import Locate, Place
from mrcore.formats.xml.characters import restored
from mrcore.formats.xml.elements import Element, local, row_elements

TEXT = "_text"
"""The field for the text of an element that also has attributes or children."""

_NIL = "{http://www.w3.org/2001/XMLSchema-instance}nil"
_SPACES = " \t\r\n"


@dataclass
class _Node:
    """What the elements and attributes at one path have held."""

    children: dict[str, _Node] = field(default_factory=lambda: defaultdict(_Node))
    repeated: bool = False
    attribute: bool = False
    owners: set[str] = field(default_factory=set)
    """The full names that share this field. An attribute's begins with @."""
    shapes: Shapes = field(default_factory=Shapes)
    texts: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)

    def add(
        self, value: Element | str, line: int, full: bool, infers: Callable[[str], bool] = bool
    ) -> None:
        """Take in one value. Only the children that it `infers` are looked into."""
        if isinstance(value, str):
            self.attribute, text = True, value
        elif value.get(_NIL) in ("true", "1"):
            return
        else:
            line, text = value.sourceline, _own_text(value)
            for name, values in _parts(value, full).items():
                child = self.children[name]
                child.repeated |= len(values) > 1
                if not infers(name):
                    continue
                for part in values:
                    child.add(part, line, full)
                    if not isinstance(part, str):
                        child.owners.add(part.tag)
            for name in value.attrib:
                if name != _NIL:
                    self.children[_attribute_name(value, name, full)].owners.add("@" + name)
        self.texts.append(text)
        self.lines.append(line)

    def digest(self, file: File, dates: tuple[str, ...]) -> int:
        """Turn the texts held into shapes. Returns how many fields there are."""
        if self.texts:
            self.shapes.add(pa.array(self.texts, pa.string()), dates, _places(file, self.lines))
            self.texts, self.lines = [], []
        return sum(child.digest(file, dates) for child in self.children.values()) or 1

    def merge(self, later: _Node) -> None:
        self.repeated |= later.repeated
        self.attribute |= later.attribute
        self.owners = max(self.owners, later.owners, key=len)  # files may differ in namespace
        self.shapes.merge(later.shapes)
        for name, child in later.children.items():
            self.children[name].merge(child)


class NestedXmlSource(InferredSource):
    """One record for each `row` element. A repeated child is a list, and a nested one a struct.

    An element that holds only `<item>` elements is a list too, which is how lists are written.
    """

    python = True

    def __init__(
        self,
        files: list[File],
        types: dict[str, pa.DataType],
        on_error: str = "raise",
        *,
        row: str,
        full_names: bool = False,
        encoding: str | None = None,
        decimal: str | None = None,
        date_format: str | Sequence[str] = (),
    ) -> None:
        codec = encoding or "utf-8"
        super().__init__(
            files, types, on_error, encoding=codec, decimal=decimal, date_format=date_format
        )
        if not isinstance(row, str) or not row or row[0] in "</":
            raise ValueError(f'row= is the name of an element, such as "page", not {row!r}.')
        self.row = row if row[0] == "{" else row.rpartition(":")[2]
        self.full_names = full_names
        self.repeated: dict[str, bool] = {}
        """For each inferred field, by dotted name: whether its element repeats."""

    def splittable(self, file: File) -> bool:
        return False

    def _rows(
        self, split: Split | Combined, size: int
    ) -> Iterator[tuple[File, list[Element], bool]]:
        for piece in pieces_of(split):
            # As a tree, XML takes several times its size.
            for rows, disguised in row_elements(piece.file, self.row, size // 4 + 1, self):
                yield piece.file, rows, disguised

    def examine(self, split: Split | Combined, keep: Keep) -> _Node:
        root = _Node()
        for piece in pieces_of(split):
            in_file = _Node()
            for file, rows, _ in self._rows(piece, self.block_size):
                for row in rows:
                    in_file.add(row, row.sourceline, self.full_names, self.infers)
                width = in_file.digest(file, self.notation.dates)
                check_width(width, functools.partial(Place, file, rows[0].sourceline))
            root.merge(in_file)
            check_width(root.digest(piece.file, ()), functools.partial(Place, piece.file))
        return root

    def settle(self, findings: Sequence[_Node]) -> NestedXmlSource:
        root = _Node()
        for found in findings:
            root.merge(found)
        readings: dict[str, Reading] = {}
        repeated: dict[str, bool] = {}
        collisions: dict[str, list[str]] = {}

        def leaf(node: _Node, name: str) -> pa.DataType:
            if name in self.types:
                return self.types[name]
            shapes = node.shapes if name != TEXT or self.uses(name) else Shapes()
            readings[name] = shapes.reading(name, self.notation)
            return readings[name].kind

        def fields(node: _Node, prefix: str) -> dict[str, pa.DataType]:
            kinds = {}
            for name, child in node.children.items():
                kinds[name] = kind(child, prefix + name)
                own_text = ["the element's own text"] if name == TEXT and node.shapes.counts else []
                if prefix + name not in self.types:
                    if len(owners := [*sorted(child.owners), *own_text]) > 1:
                        collisions[prefix + name] = owners
                    repeated[prefix + name] = child.repeated
                    kinds[name] = pa.list_(kinds[name]) if child.repeated else kinds[name]
            return kinds | ({TEXT: leaf(node, prefix + TEXT)} if node.shapes.counts else {})

        def kind(node: _Node, name: str) -> pa.DataType:
            if not node.children:
                return leaf(node, name)
            only_items = list(node.children) == ["item"] and not node.children["item"].attribute
            if only_items and not node.shapes.counts:
                return pa.list_(kind(node.children["item"], name))
            return pa.struct(fields(node, name + "."))

        # XML has no order of fields to keep, so that of `types` stands if it names them all.
        kinds = fields(root, "")
        for name, owners in collisions.items():
            cause = f"field {name!r} would hold the values of {' and '.join(owners)} together"
            advice = "" if self.full_names else "Pass full_names=True to keep them apart. "
            advice += "If they mean the same, give the field a type in types=."
            refusal = InputError(str(self), cause, advice=advice)
            readings[name] = replace(readings.get(name, Reading(pa.null())), refusal=refusal)
        settled = self.with_types({} if set(kinds) <= set(self.types) else kinds, readings)
        settled.repeated = repeated
        return settled

    def batches(self, split: Split | Combined, schema: pa.Schema) -> Batches:
        def misfit(line: int, name: str, text: str, kind: pa.DataType) -> None:
            self.unreadable(Place(file, line), name, text, kind)

        wanted = pa.struct(schema)
        read = _reader(wanted, "", _Rules(self.repeated, self.full_names, misfit))
        fields = count_fields(schema)
        most, texts = batch_rows(fields), as_text(wanted)
        for file, block, disguised in self._rows(split, self.fitting_size(fields)):
            for rows in (block[at : at + most] for at in range(0, len(block), most)):
                records = list(map(read, rows))
                cells = pa.array(restored(records) if disguised else records, texts).flatten()
                columns = dict(zip(schema.names, cells, strict=True))
                yield self.typed(
                    columns, len(rows), schema, _places(file, [r.sourceline for r in rows])
                )


@dataclass(frozen=True)
class _Rules:
    """What the readers of all the fields share."""

    repeated: dict[str, bool]
    full_names: bool
    misfit: Callable[[int, str, str, pa.DataType], None]


def _reader(kind: pa.DataType, name: str, rules: _Rules) -> Callable[[Element | str], Any]:
    """A function from an element or attribute to a value of `as_text(kind)`."""
    if pa.types.is_struct(kind):
        prefix = f"{name}." if name else ""
        readers = {f.name: _field_reader(f.type, prefix + f.name, rules) for f in kind}
    elif pa.types.is_list(kind):
        item = _reader(kind.value_type, name, rules)

    def read(value: Element | str) -> Any:
        if isinstance(value, str):
            return {TEXT: value} if isinstance(kind, pa.StructType) else value
        if value.get(_NIL) in ("true", "1"):
            return None
        if isinstance(kind, pa.ListType):
            return list(map(item, value))
        if not isinstance(kind, pa.StructType):
            return "".join(value.itertext()) if len(value) else value.text or ""
        parts, line = _parts(value, rules.full_names), value.sourceline
        record = {key: readers[key](found, line) for key, found in parts.items() if key in readers}
        if TEXT in readers and (text := _own_text(value)).strip(_SPACES):
            record[TEXT] = text
        return record

    return read


def _field_reader(
    kind: pa.DataType, name: str, rules: _Rules
) -> Callable[[list[Element | str], int], Any]:
    """A function from all the parts of one name in an element to the value of that field."""
    one = _reader(kind, name, rules)
    each = _reader(kind.value_type, name, rules) if pa.types.is_list(kind) else None

    def read(values: list[Element | str], line: int) -> Any:
        if each and rules.repeated.get(name, len(values) > 1 or not _wraps_items(values[0])):
            return list(map(each, values))
        if len(values) > 1:
            rules.misfit(line, name, f"{len(values)} values", kind)
            return None
        return one(values[0])

    return read


def _parts(element: Element, full: bool) -> dict[str, list[Element | str]]:
    """The attributes and children, by name. A `full` name keeps its prefix and its @."""
    parts: dict[str, list[Element | str]] = {}
    for name, value in element.items():
        if name != _NIL:
            parts.setdefault(_attribute_name(element, name, full), []).append(value)
    for child in element:
        name = f"{child.prefix}:{local(child.tag)}" if full and child.prefix else local(child.tag)
        parts.setdefault(name, []).append(child)
    return parts


def _attribute_name(element: Element, name: str, full: bool) -> str:
    if not full:
        return local(name)
    if not name.startswith("{"):
        return "@" + name
    prefixes = (p for p, uri in element.nsmap.items() if p and name.startswith(f"{{{uri}}}"))
    return f"@{next(prefixes, 'xml')}:{local(name)}"  # `xml` alone is never declared


def _own_text(element: Element) -> str:
    """The text of an element. Where it runs between children, theirs is kept in its place."""
    if not len(element):
        return element.text or ""
    if (element.text or "").strip(_SPACES) or any((c.tail or "").strip(_SPACES) for c in element):
        return "".join(element.itertext())
    return ""


def _wraps_items(value: Element | str) -> bool:
    if isinstance(value, str) or value.keys() or _own_text(value).strip(_SPACES):
        return False
    return all(local(child.tag) == "item" for child in value)


def _places(file: File, lines: list[int]) -> Locate:
    return lambda row: Place(file, lines[row])
