"""What patterns are built from.

A pattern's `expand` puts phases together, in the order that records meet them:

- a mapper: `keep`, `add_fields` or `tag`
- the `shuffle`, with its combiner and partitioner
- a reducer: `reduce_groups`, or `cogroup` for two inputs
- `map_partitions`, for a mapper or a reducer that these cannot say
- `defer`, where the plan depends on the records

>>> from mrcore import from_records
>>> def sizes(groups):
...     return with_columns(groups.keys, {"size": groups.sizes})
>>> tags = from_records([{"tag": "hops"}, {"tag": "ale"}, {"tag": "hops"}])
>>> reduce_groups(shuffle(tags, "tag"), "tag", sizes, name="sizes").collect()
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
    reducers_for,
    shuffle,
    source_size,
)
from mrcore.api.dataset import Write, cached, field_names
from mrcore.api.first_pass import (
    after_averaging,
    after_counting,
    numbered,
    scan_partitions,
    with_position,
)
from mrcore.api.joining import Matcher
from mrcore.api.phases import (
    add_fields,
    cogroup,
    keep,
    reduce_groups,
    tag,
    take_first,
    with_place,
    zip_records,
)
from mrcore.arrays.batches import (
    Batch,
    Batches,
    array,
    batch_of,
    binary,
    concat,
    numbers,
    present,
    temporary,
    with_columns,
)
from mrcore.arrays.expressions import as_expression
from mrcore.arrays.kernels import measures, moments, origins, texts, totals
from mrcore.arrays.kernels.formulas import guard_formulas
from mrcore.arrays.kernels.gather import expand_ranges, take
from mrcore.arrays.kernels.groups import Groups, Members
from mrcore.arrays.kernels.matching import Index
from mrcore.arrays.kernels.quantiles import quantiles
from mrcore.arrays.kernels.segments import Segments
from mrcore.arrays.kernels.sorting import joint_codes, key_codes, sort_order
from mrcore.arrays.values.hashing import hash_key, hash_keys
from mrcore.engine.attempt import warn
from mrcore.engine.plan.steps import Sizes, Task
from mrcore.engine.shuffle.cogroup import cogrouped
from mrcore.engine.shuffle.files import Spool
from mrcore.engine.shuffle.grouping import grouped
from mrcore.engine.shuffle.partitioners import HashPartitioner, RangePartitioner
from mrcore.errors import blame
from mrcore.stores.publish import locked, publish
from mrcore.stores.storage import Location
from mrcore.stores.url_secrets import redact
from mrcore.units import format_size, parse_size

__all__ = [
    "Batch",
    "Batches",
    "Groups",
    "HashPartitioner",
    "Index",
    "Location",
    "Matcher",
    "Members",
    "RangePartitioner",
    "Segments",
    "Sizes",
    "Spool",
    "Task",
    "Write",
    "add_fields",
    "after_averaging",
    "after_counting",
    "annotate",
    "array",
    "as_expression",
    "batch_of",
    "binary",
    "blame",
    "cached",
    "cogroup",
    "cogrouped",
    "concat",
    "defer",
    "expand_ranges",
    "field_names",
    "fingerprint",
    "format_size",
    "grouped",
    "guard_formulas",
    "hash_key",
    "hash_keys",
    "joint_codes",
    "keep",
    "key_codes",
    "known_schema",
    "layout_of",
    "locked",
    "loop",
    "map_partitions",
    "measure",
    "measures",
    "moments",
    "numbered",
    "numbers",
    "origins",
    "parse_size",
    "present",
    "publish",
    "quantiles",
    "redact",
    "reduce_groups",
    "reducers_for",
    "scan_partitions",
    "shuffle",
    "sort_order",
    "source_size",
    "tag",
    "take",
    "take_first",
    "temporary",
    "texts",
    "totals",
    "warn",
    "with_columns",
    "with_place",
    "with_position",
    "zip_records",
]
