"""Which hosts hold a split, where the file system keeps each block of a file on some of them."""

from __future__ import annotations

import bisect
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from mrcore.stores.storage import Block, Location, side_by_side


class ByteRange(NamedTuple):
    location: Location
    start: int
    stop: int


def hosts_holding(splits: Sequence[Sequence[ByteRange]]) -> list[list[str]]:
    """For each split, the hosts that hold at least half of its bytes, the fullest first."""
    files = list({piece.location for pieces in splits for piece in pieces})
    blocks = dict(zip(files, side_by_side(_blocks_of, files, files), strict=True))
    return [_fullest_hosts(pieces, blocks) for pieces in splits]


def _blocks_of(location: Location) -> list[Block]:
    try:
        return location.blocks()
    except OSError:  # the file can be read from anywhere, or else its task will say why not
        return []


def _fullest_hosts(pieces: Sequence[ByteRange], blocks: dict[Location, list[Block]]) -> list[str]:
    held: Counter[str] = Counter()
    for location, start, stop in pieces:
        in_file = blocks.get(location, [])
        first = bisect.bisect_right(in_file, start, key=lambda block: block.stop)
        last = bisect.bisect_left(in_file, stop, key=lambda block: block.start)
        for block in in_file[first:last]:
            for host in block.hosts:
                held[host] += min(block.stop, stop) - max(block.start, start)
    size = sum(piece.stop - piece.start for piece in pieces)
    return [host for host, count in held.most_common() if 2 * count >= size]
