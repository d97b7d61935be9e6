"""The scanner in plain Python: the slow path, and the statement of what the C one must do."""

from __future__ import annotations

import contextlib
import datetime
import re
from typing import Any

import pyarrow as pa

TEXT, WORD, INT, BOOL, TIME, LIST, PLACE = range(7)
"""Kinds of column. A WORD is trimmed text on its way to a cast. PLACE is each row's offset."""
DECODE, FIND_NAMES, FIND_TYPES = range(3)
CAN_BE_INT, CAN_BE_FLOAT, CAN_BE_BOOL, CAN_BE_TIME, CAN_BE_ANY = 1, 2, 4, 8, 15
MAX_FIELDS = 4096

TYPES = {TEXT: pa.string(), INT: pa.int64(), BOOL: pa.bool_(), TIME: pa.timestamp("us")}
TYPES |= {LIST: pa.list_(pa.string()), WORD: pa.string(), PLACE: pa.int64()}

SPACE = rb"[ \t\r\n]"
NAME = (  # the long part is any character beyond ASCII, in valid UTF-8
    rb"(?:[\w:.-]++|(?:[\xc2-\xdf]|\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|(?:[\xe1-\xec\xee\xef]"
    rb"|\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf])[\x80-\xbf])++"
)
ATTRIBUTE = rb"""%b++(%b)%b*+=%b*+("[^"<]*+"|'[^'<]*+')""" % (SPACE, NAME, SPACE, SPACE)

_BOOLS = {"true": True, "1": True, "false": False, "0": False}
_ENTITIES = {"lt": "<", "gt": ">", "amp": "&", "quot": '"', "apos": "'"}
_REFERENCE = r"&(?:(lt|gt|amp|quot|apos);|#x0*([0-9a-fA-F]{1,6});|#0*([0-9]{1,7});)?"
_CLOCK = r"(?:[01]\d|2[0-3]):[0-5]\d"
_TIME = rf"(?a)\d{{4}}-\d\d-\d\d(?:[T ]{_CLOCK}(?::\d\d(?:\.\d{{1,6}}0*+)?)?(?:Z|[+-]{_CLOCK})?)?"
_NUMBER = r"(?a)-?(0|[1-9]\d*+)((?:\.\d++)?(?:[eE][+-]?[0-2]?\d?\d)?)"
_EPOCH = datetime.datetime(1970, 1, 1, tzinfo=datetime.UTC)


def row_pattern(row: str) -> re.Pattern[bytes]:
    """A whole row, with its attributes as the first group."""
    tag, spaces = re.escape(row.encode()), SPACE + b"*+"
    end = rb"%b(?:/>|>%b</%b%b>)" % (spaces, spaces, tag, spaces)
    return re.compile(rb"<%b((?:%b){0,%d})%b" % (tag, ATTRIBUTE, MAX_FIELDS, end))


def attributes(row: bytes) -> dict[str, list[bytes]]:
    """The undecoded values of each attribute. A well-formed row has one of each."""
    values: dict[str, list[bytes]] = {}
    for name, quoted in re.findall(ATTRIBUTE, row):
        values.setdefault(name.decode(), []).append(quoted[1:-1])
    return values


class Scanner:
    """Gathers the rows that it is shown into `columns`, which are pairs of a name and a kind."""

    def __init__(self, row: str, columns: list[tuple[str, int]], mode: int) -> None:
        self.row, self.columns, self.mode = row_pattern(row), columns, mode
        self.space = re.compile(SPACE + b"*")
        self.values: list[list[Any]] = [[] for _ in columns]
        self.types: dict[str, int] = {}
        self.rows = self.lone_surrogates = 0

    def scan(
        self, data: memoryview, base: int, start: int, stop: int
    ) -> tuple[int, list[tuple[int, int]]]:
        """Read white space and the whole rows that begin in [start, stop), up to anything else.

        Offsets are in the file, and `data` begins at `base`. Returns where it stopped and, for
        each unreadable value, the offset of its row and the index of its column.
        """
        faults, at = [], start - base
        while space := self.space.match(data, at):
            at = space.end()
            if base + at >= stop or not (row := self.row.match(data, at)):
                break
            if self.mode == DECODE:
                faults += self._decode_row(attributes(row[1]), base + at)
            else:
                self._infer_row(attributes(row[1]))
            at = row.end()
        return base + at, faults

    def take(self) -> tuple[int, int, list[pa.Array]]:
        """The number of rows and of lone surrogates since the last call, and the columns."""
        arrays = [pa.array(v, TYPES[c[1]]) for v, c in zip(self.values, self.columns, strict=True)]
        taken = self.rows, self.lone_surrogates, arrays
        self.rows, self.lone_surrogates, self.values = 0, 0, [[] for _ in arrays]
        return taken

    def held(self) -> int:
        """How many rows `take` would give."""
        return self.rows

    def found(self) -> list[tuple[str, int]]:
        """The attributes that inference met, in order, and the types that each can be."""
        return list(self.types.items())

    def value(self, raw: list[bytes], kind: int) -> Any:
        """The value of an attribute, or a ValueError that says why it has none."""
        if len(raw) > 1:
            raise ValueError("is given twice")
        text, lone = _decode(raw[0])
        self.lone_surrogates += lone
        return text if kind == TEXT else _parse(text.strip(" "), kind)

    def _decode_row(self, row: dict[str, list[bytes]], place: int) -> list[tuple[int, int]]:
        faults = []
        for index, (name, kind) in enumerate(self.columns):
            value = place if kind == PLACE else None
            try:
                value = self.value(row[name], kind) if name in row else value
            except ValueError:
                faults.append((place, index))
            self.values[index].append(value)
        self.rows += 1
        return faults

    def _infer_row(self, row: dict[str, list[bytes]]) -> None:
        for name, values in row.items():
            if len(self.types) <= MAX_FIELDS:
                self.types.setdefault(name, CAN_BE_ANY if self.mode == FIND_TYPES else 0)
            for raw in values:
                if raw and self.types.get(name):
                    self.types[name] &= _possible_types(raw.decode("latin-1"))


def _decode(raw: bytes) -> tuple[str, int]:
    """The text as XML normalises it, and how many lone surrogates became U+FFFD."""
    try:
        text = raw.replace(b"\r\n", b" ").translate(bytes.maketrans(b"\t\r\n", b"   ")).decode()
    except UnicodeDecodeError:
        raise ValueError("is not valid in the file's encoding (UTF-8 unless declared)") from None
    if "&" not in text:
        return text, 0
    text = re.sub(_REFERENCE, _referent, text)
    paired = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")
    return re.subn("[\ud800-\udfff]", "\ufffd", paired)


def _referent(match: re.Match[str]) -> str:
    entity, hexadecimal, decimal = match.groups()
    if entity:
        return _ENTITIES[entity]
    code = int(hexadecimal, 16) if hexadecimal else int(decimal or -1)
    if not 0 <= code <= 0x10FFFF:
        raise ValueError("has an '&' that begins no XML reference (write it as '&amp;')")
    return chr(code)


def _parse(text: str, kind: int) -> Any:
    if kind == LIST:
        if not re.fullmatch(r"(?:<[^<>]++>)*+|\|(?:[^|]++\|)*+", text):
            raise ValueError("is not a list like <a><b> or |a|b|")
        separator = "|" if text.startswith("|") else "><"
        return text[1:-1].split(separator) if len(text) > 1 else []
    if not text or kind == WORD:
        return text or None
    if kind == BOOL:
        if text.lower() not in _BOOLS:
            raise ValueError("is not true or false")
        return _BOOLS[text.lower()]
    if kind == INT:
        match = re.fullmatch(r"([+-]?)0*([0-9]{1,19})", text)
        if not match or not -(2**63) <= (number := int(match[1] + match[2])) < 2**63:
            raise ValueError("is not an integer of 64 bits")
        return number
    with contextlib.suppress(ValueError):
        if re.fullmatch(_TIME, text):
            time = datetime.datetime.fromisoformat(text)
            return (time.replace(tzinfo=time.tzinfo or datetime.UTC) - _EPOCH) // time.resolution
    raise ValueError("is not a time like 2024-01-31 or 2024-01-31T23:59:59.999999")


def _possible_types(text: str) -> int:
    """The types that hold this value with nothing lost: `007` and `+1` are not numbers."""
    if number := re.fullmatch(_NUMBER, text):
        whole = not number[2] and len(text) <= 20 and -(2**63) <= int(text) < 2**63
        return (CAN_BE_INT if whole else 0) | (CAN_BE_FLOAT if len(number[1]) <= 15 else 0)
    if text.lower() in _BOOLS:
        return CAN_BE_BOOL
    try:
        _parse(text, TIME)
    except ValueError:
        return 0
    return CAN_BE_TIME
