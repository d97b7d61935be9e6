"""Join patterns: records of two datasets, brought together."""

from mrpatterns.joins.as_of import AsOfJoin
from mrpatterns.joins.bloom import BloomJoin
from mrpatterns.joins.bucket import Bucket
from mrpatterns.joins.cartesian import CartesianProduct
from mrpatterns.joins.composite import CompositeJoin
from mrpatterns.joins.join import Join
from mrpatterns.joins.reduce_side import ReduceSideJoin
from mrpatterns.joins.replicated import ReplicatedJoin
from mrpatterns.joins.skew import SkewJoin

__all__ = [
    "AsOfJoin",
    "BloomJoin",
    "Bucket",
    "CartesianProduct",
    "CompositeJoin",
    "Join",
    "ReduceSideJoin",
    "ReplicatedJoin",
    "SkewJoin",
]
