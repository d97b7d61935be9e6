"""Origins: values from the data, from which sums are measured so that they stay precise.

Measured from one of the values, a large offset costs no digits, and a constant has sums of exactly
0. `plan.origins` is this module. The names in `__all__` are public.
"""

from __future__ import annotations

import numpy as np
import pyarrow as pa

from mrcore.arrays.batches import Numbers, array, filled, numbers, only
from mrcore.arrays.kernels.groups import Members
from mrcore.arrays.kernels.measures import difference

__all__ = ["of", "shared"]


def of(values: pa.Array, weights: Numbers) -> tuple[pa.Array, Numbers]:
    """The origin of each value alone, and how far the value is from it.

    That is the value itself and 0, except that infinity and NaN are measured from 0.
    """
    has_weight = weights > 0
    if not pa.types.is_floating(values.type) or np.isfinite(filled(values)).all():
        return only(has_weight, values), np.zeros(len(values))
    odd = ~np.isfinite(filled(values)) & has_weight
    return only(has_weight, np.where(odd, 0, filled(values))), np.where(odd, filled(values), 0.0)


def shared(parts: Members, field: str, weights: Numbers) -> tuple[pa.Array, Numbers]:
    """Each group's origin, taken from its heaviest part, and each part's distance from that."""
    own = parts[field]
    if len(weights) and weights.min() == weights.max() > 0:
        origin = parts.first(own)
        return origin, difference(own, parts.of_each(origin))
    heaviest = numbers(parts.max(array(weights)))[parts.ids]
    origin = parts.first(only(weights == heaviest, own))
    return origin, np.where(weights > 0, difference(own, parts.of_each(origin)), 0)
