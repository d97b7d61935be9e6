"""Training and test sets that stay the same as the data grows."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Real

import numpy as np
import pyarrow as pa

import mrcore as mr
from mrcore import plan
from mrcore.plan import Batch
from mrpatterns._common import check_names, check_whole, draws


@dataclass(frozen=True)
class Split(mr.Pattern):
    """The records with a field `split`, which names the set that a hash of their key falls in.

    A key always gets the same set, whatever other records there are, in every table and every
    release. So a test set stays out of training as the data grows. Null is a key like any other.
    Write the result with `partition_by="split"` to get a folder for each set.

    >>> posts = mr.from_records({"user": user} for user in [1, 2, 3, 1])
    >>> [post["split"] for post in posts | Split({"train": 0.7, "test": 0.3}, "user")]
    ['train', 'train', 'test', 'train']

    Args:
        shares: A dict from the name of each set to its share of the keys. The shares add up to 1,
            and their order does not matter. Each key is drawn alone, so sizes are approximate.
        key: The field to draw by, or a list of them. Records with one key stay together.
        seed: A whole number. Another seed gives an unrelated split.

    Cost: mappers only, so nothing is shuffled.

    See also: `Sample` keeps one share and drops the rest, and `Binning` labels by conditions.

    SQL: `SELECT *, IF(hash(user) % 10 < 3, 'test', 'train') AS split FROM posts`

    Pig: no built-in operator. Use `SPLIT` on a hash of the key, which a UDF must give.
    """

    shares: Mapping[str, float]
    key: str | Sequence[str]
    _: KW_ONLY
    seed: int = 0

    def __post_init__(self) -> None:
        if not isinstance(self.shares, Mapping):
            example = '{"train": 0.9, "test": 0.1}'
            raise TypeError(f"shares is a dict such as {example}, not {self.shares!r}.")
        for name, share in self.shares.items():
            if not isinstance(name, str):
                raise TypeError(f"The name of a set must be text, not {name!r}.")
            if not isinstance(share, Real) or not 0 <= float(share) <= 1:
                raise ValueError(f"The share of {name!r} must be from 0 to 1, not {share!r}.")
        if not math.isclose(total := math.fsum(self.shares.values()), 1, abs_tol=1e-6):
            raise ValueError(f"The shares must add up to 1, not {total:g}.")
        object.__setattr__(self, "shares", dict(self.shares))  # the caller's dict may change later
        check_names("key", self.key)
        check_whole("seed", self.seed)

    def expand(self, dataset: mr.Dataset) -> mr.Dataset:
        return plan.add_fields(dataset, {"split": self.map}, reads=self.key, name="Split.map")

    def map(self, batch: Batch) -> pa.Array:
        """The sets lie side by side from 0 to 1, by name. Each key draws a point on that line."""
        if "split" in batch.schema.names:
            raise mr.Error("Split makes a field 'split', which the records have. Rename theirs.")
        names = sorted(name for name, share in self.shares.items() if share)
        bounds = np.cumsum([float(self.shares[name]) for name in names[:-1]])
        points = draws(batch, plan.field_names(self.key), "Split", self.seed)
        return pa.array(names).take(plan.array(np.searchsorted(bounds, points)))
