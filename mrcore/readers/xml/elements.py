"""The row elements of an XML file, streamed by lxml, which may load nothing but that file."""

from __future__ import annotations

import difflib
import functools
import re
from collections.abc import Iterable, Iterator
from typing import Any

from lxml import etree

from mrcore.base.errors import InputError
from mrcore.base.units import format_size
from mrcore.readers.files import MAX_DEPTH, MAX_RECORD, File
from mrcore.readers.lines import ENCODING, SKIP, Reject, open_utf8
from mrcore.readers.trees import TOO_DEEP

Element = Any
_CHUNK = 1 << 16


@functools.lru_cache(1024)
def local(name: str) -> str:
    """A name without its namespace."""
    return name.rpartition("}")[2]


def row_elements(
    file: File, row: str, encoding: str | None, size: int, reject: Reject
) -> Iterator[list[Element]]:
    """The outermost elements named `row`, in lists that took about `size` bytes of the file."""
    rows: list[Element] = []
    others: dict[str, None] = {}  # the names seen below the root, until a row is found
    depth = deepest = line = held = taken = 0
    found = False
    for count, events in _events(file, encoding, min(size, _CHUNK), reject):
        held, taken = held + count, taken + count
        for event, element in events:
            if depth:
                depth += 1 if event == "start" else -1
                deepest = max(deepest, depth)
                if depth:
                    continue
                if deepest > MAX_DEPTH:
                    reject(InputError(str(file), TOO_DEEP, line=line, advice=SKIP))
                else:
                    rows.append(element)
            elif event == "start":
                line, name = element.sourceline, local(element.tag)
                if row in (name, element.tag):
                    depth, deepest, found = 1, 1, True
                elif not found and len(others) < 100 and element.getparent() is not None:
                    others[name] = None
            # What has been passed leaves the tree. The parser may still be adding to the rest.
            while (passed := element.getprevious()) is not None:
                element.getparent().remove(passed)
            held = 0
        if held > MAX_RECORD:
            cause = f"a record is over the limit of {format_size(MAX_RECORD)}"
            raise InputError(str(file), cause, line=line or 1, advice="Is row= the right element?")
        if rows and taken >= size:
            yield rows
            rows, taken = [], 0
    if rows:
        yield rows
    if others and not found:
        close = difflib.get_close_matches(row, others, 1, 0.5) or list(others)[:8]
        advice = f"For row=, did you mean {' or '.join(map(repr, close))}?"
        raise InputError(str(file), f"there is no element {row!r}", advice=advice)


def _events(
    file: File, encoding: str | None, size: int, reject: Reject
) -> Iterator[tuple[int, Iterable[tuple[str, Element]]]]:
    """For each chunk of the file, its size and the starts and ends of elements in it."""
    # Not collect_ids=False: with it, libxml2 loads an external DTD whatever load_dtd says.
    parser: Any = etree.XMLPullParser(
        events=("start", "end"),
        encoding="utf-8" if encoding else None,
        resolve_entities="internal",  # type: ignore[arg-type]
        load_dtd=False,
        no_network=True,
        huge_tree=True,
        remove_comments=True,
        remove_pis=True,
    )
    root: Any = None
    tail = b""
    with open_utf8(file, encoding or "utf-8") as read:
        try:
            while chunk := read(size):
                tail = (tail + chunk)[-1024:]
                parser.feed(chunk)
                _raise_logged(parser)
                events = list(parser.read_events())
                root = root or (events and local(events[0][1].tag))
                yield len(chunk), events
        except SyntaxError as error:
            raise _fault(file, error) from None
    try:
        parser.close()
    except etree.XMLSyntaxError as error:
        # After a bare & or an open quote, the parser waits in vain until the end of a whole file.
        if root and re.search(rf"</([^\s<>]+:)?{re.escape(root)}\s*>\s*$".encode(), tail):
            raise _fault(file, error) from None
        advice = 'It may be cut short. Pass on_error="skip" to keep the records before this place.'
        reject(InputError(str(file), _cause(error), line=error.lineno or 1, advice=advice))
    else:
        yield 0, parser.read_events()


def _raise_logged(parser: Any) -> None:
    """lxml holds back some errors until the end, where they would pass for a file cut short."""
    for entry in parser.feed_error_log.filter_from_errors():
        raise SyntaxError(entry.message, (None, entry.line, entry.column, None))


def _fault(file: File, error: SyntaxError) -> InputError:
    """Never skipped, for no parser can be trusted to find the next record after it."""
    cause = _cause(error)
    advice = ENCODING if "ncoding" in cause else "Correct the file there."
    advice = "External entities are never loaded." if "Entity '" in cause else advice
    return InputError(str(file), cause, line=error.lineno, advice=advice)


def _cause(error: SyntaxError) -> str:
    detail = re.sub(r"\s*, line \d+, column \d+$", "", error.msg)
    return f"the XML is not well-formed ({detail.strip()})"
