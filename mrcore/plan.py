"""What patterns are built from.

A plan is sources, maps, shuffles and unions. A pattern's `expand` puts `map_partitions` and
`shuffle` together, with `defer` where it must look at the records first. The rest of this module
is what their functions work with: batches, keys and groups.

>>> from mrcore import from_records
>>> def sizes(task, batches):
...     for groups in grouped(batches, ["tag"]):
...         yield with_columns(groups.keys, {"size": groups.sizes})
>>> tags = from_records([{"tag": "hops"}, {"tag": "ale"}, {"tag": "hops"}])
>>> map_partitions(sizes, shuffle(tags, "tag"), python=False).collect()
[{'tag': 'ale', 'size': 1}, {'tag': 'hops', 'size': 2}]
"""

from mrcore.api.building import (
    annotate,
    defer,
    fingerprint,
    known_schema,
    layout_of,
    loop,
    map_partitions,
    measure,
    shuffle,
    source_size,
    where,
    with_position,
)
from mrcore.api.dataset import cached, field_names
from mrcore.base.lock import locked
from mrcore.base.publish import publish
from mrcore.base.units import format_size, parse_size
from mrcore.kernels.groups import Groups
from mrcore.kernels.hashing import hash_key, hash_keys
from mrcore.kernels.keys import joint_codes, key_codes, sort_order
from mrcore.planner.steps import Task
from mrcore.records.batches import (
    Batch,
    Batches,
    array,
    batch_of,
    concat,
    numbers,
    take,
    with_columns,
)
from mrcore.records.expression import as_expression
from mrcore.shuffle.cogroup import cogrouped
from mrcore.shuffle.files import Spool
from mrcore.shuffle.grouping import grouped
from mrcore.shuffle.partitioners import HashPartitioner, RangePartitioner

__all__ = [
    "Batch",
    "Batches",
    "Groups",
    "HashPartitioner",
    "RangePartitioner",
    "Spool",
    "Task",
    "annotate",
    "array",
    "as_expression",
    "batch_of",
    "cached",
    "cogrouped",
    "concat",
    "defer",
    "field_names",
    "fingerprint",
    "format_size",
    "grouped",
    "hash_key",
    "hash_keys",
    "joint_codes",
    "key_codes",
    "known_schema",
    "layout_of",
    "locked",
    "loop",
    "map_partitions",
    "measure",
    "numbers",
    "parse_size",
    "publish",
    "shuffle",
    "sort_order",
    "source_size",
    "take",
    "where",
    "with_columns",
    "with_position",
]
