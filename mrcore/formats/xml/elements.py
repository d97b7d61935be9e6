"""The row elements of an XML file, streamed by lxml, which may load nothing but that file."""

from __future__ import annotations

import difflib
import functools
import html.entities
import re
from collections.abc import Iterable, Iterator
from typing import Any

from lxml import etree

from mrcore.errors import InputError
from mrcore.formats.files.splits import MAX_DEPTH, MAX_RECORD, TOO_LONG, File
from mrcore.formats.rowxml.document import encoding_of
from mrcore.formats.text.json_values import TOO_DEEP
from mrcore.formats.text.lines import ENCODING, Block, EncodedSource, is_utf8, open_utf8, text_of
from mrcore.formats.text.locations import SKIP, Fault, Place
from mrcore.formats.xml.characters import disguised

Element = Any
_CHUNK = 1 << 16


@functools.lru_cache(1024)
def local(name: str) -> str:
    """A name without its namespace."""
    return name.rpartition("}")[2]


def row_elements(
    file: File, row: str, size: int, source: EncodedSource
) -> Iterator[tuple[list[Element], bool]]:
    """The outermost elements named `row`, in lists that took about `size` bytes of the file.

    With each list comes whether it may hold disguised characters.
    """
    rows: list[Element] = []
    others: dict[str, None] = {}  # the names seen below the root, until a row is found
    depth = deepest = line = held = taken = 0
    found = any_disguised = False
    for count, changed, events in _events(file, min(size, _CHUNK), source):
        held += count
        taken += count
        any_disguised = any_disguised or changed
        for event, element in events:
            if depth:
                depth += 1 if event == "start" else -1
                deepest = max(deepest, depth)
                if depth:
                    continue
                if deepest > MAX_DEPTH:
                    source.reject(Fault(Place(file, line), TOO_DEEP, SKIP))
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
            advice = "Is row= the right element?"
            raise InputError(str(file), TOO_LONG, line=line or 1, advice=advice)
        if rows and taken >= size:
            yield rows, any_disguised
            rows, taken = [], 0
    if rows:
        yield rows, any_disguised
    if others and not found:
        close = difflib.get_close_matches(row, others, 1, 0.5) or list(others)[:8]
        advice = f"For row=, did you mean {' or '.join(map(repr, close))}?"
        raise InputError(str(file), f"there is no element {row!r}", advice=advice)


class _NamedCharacters(etree.Resolver):
    """Answers every request for an external DTD with HTML's named characters, as DBLP's are."""

    def resolve(self, url: Any, public_id: Any, context: Any) -> Any:  # type: ignore[override]
        names = html.entities.name2codepoint.items()
        entities = "".join(f'<!ENTITY {name} "&#{code};">' for name, code in names if code > 127)
        return self.resolve_string(entities, context)  # type: ignore[call-arg]


def _chunks(file: File, size: int, source: EncodedSource) -> Iterator[bytes]:
    """The file as UTF-8, cut where no character or reference is."""
    encoding = source.encoding
    if "encoding" not in source.given:
        with file.open(until=0) as stream:
            top = text_of(Block(file, stream.read(1024), 0, 1))
        encoding = (None if top.offset else encoding_of(top.data, str(file))) or "utf-8"
    held = b""
    with open_utf8(file, encoding) as read:
        while chunk := read(size):
            held += chunk
            last = re.match(rb"(?s).*(?:[<>\s]|[^;](?=&)|(?=[\xc0-\xff]))", held)
            end = last.end() if last else 0
            if len(held) - end > _CHUNK:  # plain ASCII, such as Base64
                end = len(held)
            if end:
                yield held[:end]
                held = held[end:]
    if held:
        yield held


def _events(
    file: File, size: int, source: EncodedSource
) -> Iterator[tuple[int, bool, Iterable[tuple[str, Element]]]]:
    """For each chunk: its size, whether it had to be disguised, and elements' starts and ends."""
    parser: Any = etree.XMLPullParser(
        events=("start", "end"),
        encoding="utf-8",
        resolve_entities="internal",  # type: ignore[arg-type]
        load_dtd=True,
        no_network=True,
        huge_tree=True,
        remove_comments=True,
        remove_pis=True,
    )
    parser.resolvers.add(_NamedCharacters())
    root: str | None = None
    tail = b""
    try:
        for chunk in _chunks(file, size, source):
            if source.on_error == "skip" and not is_utf8(chunk):  # or the parser gives the line
                chunk = source.repaired(chunk, Place(file))
            tail = (tail + chunk)[-1024:]
            accepted = disguised(chunk)
            parser.feed(accepted)
            _raise_logged(parser)
            events = list(parser.read_events())
            if root is None and events:
                _, first_element = events[0]
                root = local(first_element.tag)
            yield len(chunk), accepted != chunk, events
    except SyntaxError as error:
        raise _fault(file, error) from None
    try:
        parser.close()
    except etree.XMLSyntaxError as error:
        # After a bare & or an open quote, the parser waits in vain until the end of a whole file.
        if root and re.search(rf"</([^\s<>]+:)?{re.escape(root)}\s*>\s*$".encode(), tail):
            raise _fault(file, error) from None
        advice = 'It may be cut short. Pass on_error="skip" to keep the records before this place.'
        source.reject(Fault(Place(file, error.lineno or 1), _cause(error), advice))
    else:
        yield 0, False, parser.read_events()


def _raise_logged(parser: Any) -> None:
    """lxml holds back some errors until the end, where they would pass for a file cut short."""
    for entry in parser.feed_error_log.filter_from_errors():
        raise SyntaxError(entry.message, (None, entry.line, entry.column, None))


def _fault(file: File, error: SyntaxError) -> InputError:
    """Never skipped, for no parser can be trusted to find the next record after it."""
    cause = _cause(error)
    if "Entity '" in cause:
        advice = "External entities and DTDs are never loaded: define it in the file."
    elif "encoding" in cause.lower():
        advice = ENCODING + ' Or on_error="skip" reads U+FFFD.'
    else:
        advice = "Correct the file there."
    return InputError(str(file), cause, line=error.lineno, advice=advice)


def _cause(error: SyntaxError) -> str:
    detail = re.sub(r"\s*, line \d+, column \d+$", "", error.msg)
    return f"the XML is not well-formed ({detail.strip()})"
