"""The default splits of a source.

They follow its size alone, and never the workers or the budget. A mapper can tell where its split
starts and ends, so the same program would otherwise give another answer on another machine.
"""

from __future__ import annotations

import math

_MB = 1 << 20
_MANY_SPLITS = 4096
"""Past this many, splits grow beyond 64 MB, since the driver starts the tasks one by one."""


def default_split_size(size: int) -> int:
    """The number of splits doubles each time the input is four times as large, up to 64 MB each.

    >>> [math.ceil(mb * _MB / default_split_size(mb * _MB)) for mb in (1, 4, 64, 256, 1024, 10_000)]
    [1, 4, 8, 16, 32, 160]
    """
    largest = min(max(size // _MANY_SPLITS, 64 * _MB), 256 * _MB)
    count = 4
    while (2 * count) ** 2 * _MB <= size and count < 32:
        count *= 2
    count *= max(math.ceil(size / (count * largest)), 1)  # so that workers get equal numbers
    return max(math.ceil(size / count), _MB)


def shares_of_a_split(size: int, splits: int) -> int:
    """How many tasks share the records of each split, if they go to a function that may be slow.

    Each of those tasks reads the whole split, since not every format can be cut just anywhere.
    """
    if not splits or size > splits * 16 * _MB:
        return 1
    tasks = 8 if size <= _MB else 4
    most_records = size // splits // 8  # taking a record to be 8 bytes or more
    return max(min(math.ceil(tasks / splits), most_records), 1)


def python_reducers(size: int) -> int:
    """The fewest reducers of a `Job`. A power of two, so that workers get equal numbers.

    >>> [python_reducers(mb * _MB) for mb in (8, 9, 30, 100, 1000)]
    [1, 2, 4, 16, 16]
    """
    count = 1
    while count * 8 * _MB < size and count < 16:
        count *= 2
    return count
