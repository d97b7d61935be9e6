"""Characters that XML forbids and real files hold, carried past a parser that would stop at them.

Each is disguised behind U+FDD0, which Unicode sets aside for a program's own use, and is put back
in the parsed text. The disguise of a reference is a reference too, so CDATA comes out as it was.
"""

from __future__ import annotations

import re
from typing import Any

from mrcore.formats.text.json_values import lone_surrogate

_REFERENCE = rb"&#(?:x0*[0-9a-fA-F]{1,4}|0*[0-9]{1,5});"
_SUSPECT = re.compile(rb"(?:%b)+|[\0-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]" % _REFERENCE)
_FORBIDDEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_DISGUISED = re.compile(r"(\ufdd0|&#xFDD0;)((?:#x?[0-9a-fA-F]+;)+)\.")


def disguised(data: bytes) -> bytes:
    """UTF-8 that a parser accepts. No character or reference may be cut at either end."""
    return _SUSPECT.sub(_disguise, data)


def _disguise(found: re.Match[bytes]) -> bytes:
    text = found[0].decode()
    if not text.startswith("&"):
        return f"\ufdd0#{ord(text)};.".encode()
    references = text.replace("&", "")
    if _FORBIDDEN.search(_meaning(references)):
        return f"&#xFDD0;{references}.".encode()
    return found[0]


def _meaning(references: str) -> str:
    codes = re.findall(r"#(x?)(\w+);", references)
    return "".join(chr(int(digits, 16 if hexadecimal else 10)) for hexadecimal, digits in codes)


def restored(value: Any) -> Any:
    """Parsed text, or lists and dicts of it, with the disguised characters put back."""
    if isinstance(value, dict):
        return {key: restored(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(restored, value))
    return _DISGUISED.sub(_restore, value) if isinstance(value, str) else value


def _restore(found: re.Match[str]) -> str:
    if found[1] != "\ufdd0":  # it was in CDATA, where a reference is only text
        return found[2].replace("#", "&#")
    units = _meaning(found[2]).encode("utf-16-le", "surrogatepass")
    paired = units.decode("utf-16-le", "surrogatepass")
    return re.sub("[\ud800-\udfff]", lambda _: lone_surrogate(), paired)
