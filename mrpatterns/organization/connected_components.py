"""The parts of a graph that hang together, found by a loop of two small jobs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import numpy.typing as npt

import mrcore as mr
from mrcore import plan
from mrcore.plan import Batch, Batches, Groups, Task

NODE, NEIGHBOUR, LEAST, DEGREE, SETTLED = "node", "neighbour", "least", "degree", "settled"


@dataclass(frozen=True)
class ConnectedComponents(mr.Pattern):
    """Each `node` of a graph, with the least node of its `component`. A record is an edge.

    Passing the least label from neighbour to neighbour would take a round for each step of the
    longest path. This moves the edges instead, by the large-star and small-star steps of Kiveris
    and others, which about halve a path in each round. At the end, each component is a star around
    its least node. Direction is ignored. An edge with one null end gives only its other node.
    Each partition of the result is sorted by `node`.

    >>> links = mr.from_records({"from": a, "to": b} for a, b in [(3, 2), (2, 1), (8, 9)])
    >>> {n["node"]: n["component"] for n in links | ConnectedComponents("from", "to")}
    {1: 1, 2: 1, 3: 1, 8: 8, 9: 8}

    Args:
        source: The field that holds one end of each edge: a number, text or any other key.
        target: The field that holds the other end.

    Cost: each round shuffles the edges twice. The rounds grow with the logarithm of the longest
    path. Memory follows the budget, even for a node with very many edges.

    See also: `Iterate` runs a loop of your own, and `NearDistinct` uses this to cluster texts.

    SQL: `WITH RECURSIVE reach(node, other) AS (FROM edges UNION SELECT node, b FROM reach
    JOIN edges ON other = a) SELECT node, min(other) FROM reach GROUP BY node`

    Pig: no equivalent. A Python script runs a Pig script once for each round.
    """

    source: str
    target: str

    def __post_init__(self) -> None:
        plan.field_names([self.source, self.target])

    def expand(self, dataset: mr.Dataset) -> mr.Dataset:
        source, target = mr.field(self.source), mr.field(self.target)
        ends = {NODE: source.fill_null(target), NEIGHBOUR: target.fill_null(source)}
        edges = dataset.with_fields(**ends).select(*ends).filter(mr.field(NODE).is_not_null())
        stars = plan.loop(self._round, self._large_star(edges), is_last=_all_settled)
        # Where batches end decides the order of a reducer's edges, so the result is sorted.
        return plan.shuffle(stars.select(NODE, NEIGHBOUR), NODE).rename({NEIGHBOUR: "component"})

    def map(self, task: Task, batches: Batches) -> Batches:
        """Each edge in both directions, so that a node's reducer sees all its neighbours."""
        for edges in batches:
            yield _edges(edges, NODE, NEIGHBOUR)
            yield _edges(edges, NEIGHBOUR, NODE)

    def combine(self, groups: Groups) -> Batch:
        """Each edge once."""
        return groups.keys

    def reduce(self, groups: Groups) -> Batches:
        """Large star: a node links itself and its larger neighbours to the least that it knows."""
        for edges, is_first in _with_least(groups):
            fields = [[NODE], [NEIGHBOUR], [LEAST]]
            node, neighbour, least = plan.joint_codes([edges] * 3, fields)
            # A root has no lesser neighbour, and a leaf has a lesser one and no other.
            is_root = node <= least
            is_leaf = ~is_root & (plan.numbers(edges[DEGREE]) == 1)
            larger = neighbour > node
            yield _edges(edges, NEIGHBOUR, NODE, larger & is_root, settled=True)
            yield _edges(edges, NODE, NODE, is_first & is_root, settled=True)
            yield _edges(edges, NEIGHBOUR, LEAST, larger & ~is_root, settled=False)
            yield _edges(edges, NODE, LEAST, is_first & ~is_root & ~is_leaf, settled=False)

    def reduce_small(self, groups: Groups) -> Batches:
        """Small star: a node links itself and its lesser neighbours to the least of them."""
        for edges, is_first in _with_least(groups):
            yield _edges(edges, NODE, LEAST, is_first)
            yield _edges(edges, NEIGHBOUR, LEAST, ~is_first)

    def _round(self, edges: mr.Dataset) -> mr.Dataset:
        # Each edge now leads to a lesser node, so a small star needs no mapper.
        by_node = self._by_node(edges.select(NODE, NEIGHBOUR))
        return self._large_star(
            plan.reduce_groups(by_node, NODE, self.reduce_small, name="small star")
        )

    def _large_star(self, edges: mr.Dataset) -> mr.Dataset:
        both_ways = plan.map_partitions(self.map, edges, name="both ways", python=False)
        return plan.reduce_groups(self._by_node(both_ways), NODE, self.reduce, name="large star")

    def _by_node(self, edges: mr.Dataset) -> mr.Dataset:
        """A secondary sort, so that each node's least neighbour comes first."""
        by_node = plan.HashPartitioner([NODE])
        return plan.shuffle(
            edges,
            [NODE, NEIGHBOUR],
            partitioner=by_node,
            combine=self.combine,
            reads=(),
            python=False,
        )


def _with_least(groups: Groups) -> Iterator[tuple[Batch, npt.NDArray[np.bool_]]]:
    """The edges, each with its node's least neighbour and degree, and a mask of first edges."""
    for number, piece in enumerate(groups.pieces()):
        is_first = np.zeros(len(piece.records), np.bool_)
        if number == 0:  # only a single node's edges come in more than one piece
            least = piece.first(NEIGHBOUR)
            is_first[piece.starts] = True
        of_node = {LEAST: piece.of_each(least), DEGREE: piece.of_each(groups.sizes)}
        yield plan.with_columns(piece.records, of_node), is_first


def _edges(
    batch: Batch,
    start: str,
    end: str,
    where: npt.NDArray[np.bool_] | None = None,
    settled: bool | None = None,
) -> Batch:
    """New edges from one field to another."""
    edges = plan.batch_of({NODE: batch[start], NEIGHBOUR: batch[end]})
    if where is not None:
        edges = edges.filter(plan.array(where))
    if settled is not None:
        edges = plan.with_columns(edges, {SETTLED: np.full(len(edges), settled)})
    return edges


def _all_settled(round: int, before: mr.Dataset, after: mr.Dataset) -> bool:
    """Whether every node was a root or a leaf, so that the graph is made of stars."""
    return not after.filter(~mr.field(SETTLED)).head(1)
