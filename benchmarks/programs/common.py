"""What the programs share. It imports nothing that would add to their times."""

import os
import re
import sys
from collections.abc import Callable, Iterable
from typing import Any

CORES = len(os.sched_getaffinity(0))
COMMENTS = {"Id": "int", "PostId": "int", "UserId": "int", "Text": "text"}
USERS = {"Id": "int", "Reputation": "int", "DisplayName": "text"}
ENTITIES = {
    "&lt;": "<",
    "&gt;": ">",
    "&quot;": '"',
    "&apos;": "'",
    "&#xA;": "\n",
    "&#xD;": "\r",
    "&#x9;": "\t",
    "&amp;": "&",
}
"""The references that dumps mostly use. The peers decode only these, which favours them."""

_TEXT = re.compile(r' Text="([^"]*)"')
_OWNER = re.compile(r' OwnerUserId="([^"]*)"')
_CREATED = re.compile(r' CreationDate="([^"]*)"')


def main(jobs: dict[str, Any]) -> None:
    job, site, out = sys.argv[1:]
    function: Callable[[str, str], None] = jobs[job]
    function(site, out)


def post_fields(site: str) -> dict[str, str]:
    """The attributes in the first megabytes of Posts.xml, so that a peer looks for no others."""
    with open(f"{site}/Posts.xml", "rb") as file:
        rows = file.read(4 << 20).partition(b"<row")[2]
    names = [name.decode() for name in dict.fromkeys(re.findall(rb' (\w+)="', rows))]
    kinds = {"Id": "int", "Count": "int", "Score": "int", "Date": "time", "Tags": "tags"}
    return {n: next((k for end, k in kinds.items() if n.endswith(end)), "text") for n in names}


def words_in(line: str) -> list[str]:
    text = match[1] if (match := _TEXT.search(line)) else ""
    if "&" in text:
        for entity, letter in ENTITIES.items():
            text = text.replace(entity, letter)
    return text.lower().split()


def owner_and_dates(line: str) -> list[tuple[int | None, tuple[str, str, int]]]:
    owner, created = _OWNER.search(line), _CREATED.search(line)
    return [(owner and int(owner[1]), (created[1], created[1], 1))] if created else []


def widen(a: Any, b: Any) -> tuple[str, str, int]:
    return min(a[0], b[0]), max(a[1], b[1]), a[2] + b[2]


def save(rows: Iterable[Any], names: list[str], out: str) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    pq.write_table(pa.table(list(map(list, zip(*rows, strict=True))), names), out)


def save_activity(pairs: Iterable[Any], out: str) -> None:
    save(((user, *dates) for user, dates in pairs), ["OwnerUserId", "min", "max", "count"], out)
