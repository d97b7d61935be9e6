import math

import networkx as nx
import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mrcore as mr
from mrpatterns.organization import ConnectedComponents
from mrpatterns.stackexchange import Site
from tests.support import engines, site_folder


def by_networkx(edges):
    graph = nx.Graph(edge for edge in edges if None not in edge)
    graph.add_nodes_from(node for edge in edges for node in edge if node is not None)
    return sorted((node, min(nodes)) for nodes in nx.connected_components(graph) for node in nodes)


def components(dataset, source="a", target="b"):
    found = dataset | ConnectedComponents(source, target)
    return sorted((record["node"], record["component"]) for record in found)


def graphs(nodes):
    return st.lists(st.tuples(st.none() | nodes, nodes | st.none()), max_size=25)


@settings(max_examples=min(settings().max_examples, 30))
@given(graphs(st.integers(-5, 20)) | graphs(st.text("aBé", max_size=2)), engines())
def test_it_equals_networkx(edges, engine):
    with engine:
        found = components(mr.from_records(({"a": a, "b": b} for a, b in edges), splits=3))
    assert found == by_networkx(edges)


@pytest.mark.parametrize("site", ["sample", "ai-2016"])
def test_linked_posts_are_as_in_networkx(site):
    links = Site(site_folder(site)).post_links
    expected = by_networkx([(link["PostId"], link["RelatedPostId"]) for link in links])
    assert components(links, "PostId", "RelatedPostId") == expected != []


@pytest.mark.parametrize("order", ["rising", "random", "zigzag"])
@pytest.mark.parametrize("length", [64, 4096])
def test_the_rounds_grow_with_the_logarithm_of_a_path(order, length):
    class Counting(ConnectedComponents):
        def _round(self, edges):
            rounds.append(1)
            return super()._round(edges)

    rounds, nodes = [], np.arange(length)
    if order == "random":
        nodes = np.random.default_rng(0).permutation(nodes)
    elif order == "zigzag":
        nodes = np.stack([nodes, nodes[::-1]], axis=1).ravel()[:length]
    found = mr.from_arrow(pa.table({"a": nodes[1:], "b": nodes[:-1]})) | Counting("a", "b")
    assert found.to_arrow()["component"].to_pylist() == [0] * length
    assert len(rounds) <= math.log2(length) + 2


def test_the_order_does_not_depend_on_the_budget():
    a, b = np.random.default_rng(0).integers(0, 300, (2, 150))
    found = mr.from_arrow(pa.table({"a": a, "b": b})) | ConnectedComponents("a", "b")
    with mr.Engine(backend="inline", memory="20KB", partitions=3):
        in_little_memory = found.collect()
    assert found.collect() == in_little_memory


def test_a_node_may_have_more_edges_than_fit_in_memory():
    spokes = np.arange(10_000)
    star = pa.table({"node": np.full(len(spokes), 5000), "neighbour": spokes})
    with mr.Engine(backend="inline", memory="100KB", split_size="50KB"):
        found = components(mr.from_arrow(star), "neighbour", "node")
    assert found == [(node, 0) for node in spokes]
