"""One record for each cluster of like texts, without comparing every pair."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from functools import partial
from numbers import Real

import numpy as np
import numpy.typing as npt
import pyarrow as pa

import mrcore as mr
from mrcore import plan
from mrcore.plan import Batch, Batches, Groups, Task
from mrpatterns.filtering import _minhash
from mrpatterns.filtering._positions import POSITION, PositionJoin, with_positions

TEXT, BUCKET, CHECK, EARLIER, LATER = "text", "bucket", "check", "earlier", "later"
TEXTS_AT_ONCE = 2048  # a signature can be far larger than its text

NEIGHBOURS = 3
"""A text is compared with the first of its bucket and with this many just before it."""


@dataclass(frozen=True)
class NearDistinct(mr.Pattern):
    """The first record of each cluster of like texts, so that near-duplicates are removed.

    A text is the set of its shingles: its runs of three words, in any letter case and without
    punctuation. Two texts are alike if at least `similarity` of the shingles in either are in both,
    and a cluster is texts that a chain of like pairs joins. A text of under three words is compared
    whole. Records keep their order, and those whose text is null are all kept.

    Under a random hash, two texts have the same least shingle with a chance equal to their
    similarity. Mappers take 128 such MinHashes and cut them into bands. Texts that agree on a whole
    band meet in a bucket. Each such candidate is checked on its text, so unlike texts never pair.

    A pair that is just alike enough is missed less than once in 200 times. By default there are 21
    bands of 6, which miss a pair of similarity s with the chance (1 − s⁶)²¹: 0.17% at 0.8, 0.005%
    at 0.85, and never at 1. In a bucket of over five texts, each meets only the first and the three
    before it, so the chance is higher for texts that are mostly a template that many others share.

    >>> ale = "this pale ale has a fine head and a long dry bitter finish"
    >>> posts = mr.from_records({"text": text} for text in [ale, "Stout?", ale.title() + " too!"])
    >>> [post["text"][:13] for post in posts | NearDistinct("text")]
    ['this pale ale', 'Stout?']

    Args:
        field: The field that holds the text. In Chinese and Japanese, each character is a word.
        similarity: The least Jaccard similarity at which two texts are alike, from 0.05 to 1.

    Cost: the input is read six times, and never shuffled whole: only hashes are, and the texts of
    candidates. Exact copies are set aside first, so they cost less than other texts do. Memory
    follows the budget.

    See also: `Distinct` removes exact copies, and `ConnectedComponents` finds the clusters.

    SQL: no equivalent. A self-join on `jaccard(a.text, b.text) >= 0.8` compares every pair.

    Pig: no built-in operator. DataFu has hash families for vectors, in `datafu.pig.hash.lsh`.
    """

    field: str
    _: KW_ONLY
    similarity: float = 0.8

    def __post_init__(self) -> None:
        plan.field_names([self.field])
        if not isinstance(self.similarity, Real) or not 0.05 <= float(self.similarity) <= 1:
            raise ValueError(f"similarity is from 0.05 to 1, not {self.similarity!r}.")

    def expand(self, dataset: mr.Dataset) -> mr.Dataset:
        return with_positions(self._without_copies, dataset)

    def _without_copies(self, placed: mr.Dataset, join: PositionJoin) -> mr.Dataset:
        from mrpatterns.organization.connected_components import ConnectedComponents

        texts = placed.select(POSITION, self.field).rename({self.field: TEXT})
        texts = texts.filter(mr.field(TEXT).is_not_null())
        hashed = plan.map_partitions(self._hash, texts, name="NearDistinct.hash", python=False)
        copies = _in_buckets(hashed, [BUCKET, CHECK], partial(_pairs, neighbours=0)).select(LATER)

        different = join(texts, copies, on=LATER, how="anti")
        bands = plan.map_partitions(self.map, different, name="NearDistinct.map", python=False)
        met = _in_buckets(bands, [BUCKET], self.reduce)
        candidates = plan.shuffle(
            met, [LATER, EARLIER], combine=self.combine, reads=(), python=False
        )

        with_one = join(texts, candidates, on=LATER).select(EARLIER, LATER, TEXT)
        with_both = join(texts, with_one, on=EARLIER)
        alike = plan.keep(with_both, self.check, reads=[TEXT, f"{TEXT}_right"], name="check")

        clusters = alike | ConnectedComponents(EARLIER, LATER)
        near = clusters.filter(mr.field("node") != mr.field("component"))
        unwanted = copies.union(near.rename({"node": LATER}).select(LATER))
        return join(placed, unwanted, on=LATER, how="anti").drop(POSITION)

    def map(self, task: Task, batches: Batches) -> Batches:
        """Each text's position, once under the hash of each band of its signature."""
        size = _minhash.band_size(float(self.similarity))
        for batch in batches:
            for start in range(0, max(len(batch), 1), TEXTS_AT_ONCE):
                some = batch[start : start + TEXTS_AT_ONCE]
                bands = _minhash.bands(self._texts(some, TEXT), size)
                positions = np.repeat(plan.numbers(some[POSITION]), bands.shape[1])
                yield plan.batch_of({BUCKET: bands.ravel(), POSITION: positions})

    def reduce(self, groups: Groups) -> Batches:
        """The candidates in each bucket: a few pairs for each text, and never all the pairs."""
        return _pairs(groups, NEIGHBOURS)

    def combine(self, groups: Groups) -> Batch:
        """Each candidate once, however many bands the two texts share."""
        return groups.keys

    def check(self, pairs: Batch) -> npt.NDArray[np.bool_]:
        """Whether the two texts of each candidate are really alike."""
        these, those = self._texts(pairs, TEXT), self._texts(pairs, f"{TEXT}_right")
        return _minhash.jaccard(these, those) >= float(self.similarity)

    def _hash(self, task: Task, batches: Batches) -> Batches:
        """Each text's position under a hash of 128 bits, which only its exact copies share."""
        for batch in batches:
            first, second = plan.hash_keys(plan.batch_of({TEXT: self._texts(batch, TEXT)}), [TEXT])
            yield plan.batch_of({BUCKET: first, CHECK: second, POSITION: batch[POSITION]})

    def _texts(self, batch: Batch, name: str) -> pa.Array:
        texts = batch[name]
        if texts.type not in (pa.string(), pa.null()):
            raise mr.Error(f"Field {self.field!r} is {texts.type}, and NearDistinct needs text.")
        return texts.cast(pa.string())


def _in_buckets(
    hashed: mr.Dataset, by: list[str], reduce: Callable[[Groups], Batches]
) -> mr.Dataset:
    """The shuffle is stable, so each bucket's positions reach `reduce` in order."""
    return plan.reduce_groups(plan.shuffle(hashed, by), by, reduce, name="NearDistinct.reduce")


def _pairs(groups: Groups, neighbours: int) -> Batches:
    """Each position with the first of its bucket, and with the `neighbours` just before it."""
    carried = np.zeros(0, np.int64)  # from the earlier pieces of a bucket that outgrows memory
    for piece in groups.pieces():
        own = plan.numbers(piece.records[POSITION])
        positions, rows = np.concatenate([carried, own]), np.arange(len(own)) + len(carried)
        firsts = piece.starts[piece.ids]
        for earlier in [firsts, *(rows - back for back in range(1, neighbours + 1))]:
            paired = rows > firsts if earlier is firsts else earlier > firsts
            yield plan.batch_of({EARLIER: positions[earlier[paired]], LATER: own[paired]})
        carried = np.concatenate([positions[:1], positions[max(len(positions) - neighbours, 1) :]])
