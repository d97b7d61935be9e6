"""The usual exercises of a course, as a student first writes them, against plain Python."""

import heapq
import itertools
import math
import random
from collections import Counter, defaultdict

import numpy as np
import pytest

import mrcore as mr

rng = random.Random(0)
LINES = [
    " ".join(rng.choices("abcdefghijkl", range(1, 13), k=rng.randint(2, 7))) for _ in range(30)
]
WORDS = Counter(word for line in LINES for word in line.split())
PAIRS = Counter(pair for line in LINES for pair in itertools.permutations(line.split(), 2))
DOCUMENTS = [{"name": f"doc{at}", "text": line} for at, line in enumerate(LINES)]
EDGES = sorted(rng.sample(list(itertools.combinations(range(12), 2)), 22))
FRIENDS = {n: sorted(a + b - n for a, b in EDGES if n in (a, b)) for n in range(13)}


@pytest.fixture(autouse=True, params=[{}, {"split_size": 120, "partitions": 3, "memory": 20_000}])
def engine(request):
    with mr.Engine(backend="inline", **request.param) as engine:
        yield engine


@pytest.fixture
def text(tmp_path):
    (tmp_path / "input.txt").write_text("\n".join(LINES) + "\n")
    return mr.read(tmp_path / "input.txt")


def table(dataset, key, value):
    records = dataset.collect()
    found = {record[key]: record[value] for record in records}
    assert len(found) == len(records)
    return found


class Add(mr.Job):
    def combine(self, key, counts):
        yield sum(counts)

    def reduce(self, key, counts):
        yield {"key": key, "count": sum(counts)}


class WordCount(Add):
    def map(self, record):
        for word in record["line"].split():
            yield word, 1


def test_word_count(text):
    assert table(text | WordCount(), "key", "count") == WORDS


def test_pairs(text):
    class Pairs(Add):
        def map(self, record):
            words = record["line"].split()
            for i, left in enumerate(words):
                for j, right in enumerate(words):
                    if i != j:
                        yield (left, right), 1

    assert table(text | Pairs(), "key", "count") == PAIRS


def test_stripes(text):
    class Stripes(mr.Job):
        def map(self, record):
            words = record["line"].split()
            stripe = defaultdict(int)
            for i, word in enumerate(words):
                stripe.clear()
                for other in words[:i] + words[i + 1 :]:
                    stripe[other] += 1
                yield word, stripe

        def reduce(self, word, stripes):
            total = next(stripes)
            for stripe in stripes:
                for other, count in stripe.items():
                    total[other] += count
            yield {"word": word, "stripe": total}

    stripes = table(text | Stripes(), "word", "stripe")
    assert {(a, b): count for a in stripes for b, count in stripes[a].items()} == PAIRS


@pytest.mark.parametrize("label", [str, ord])
def test_order_inversion(text, label):
    class Frequencies(Add):
        def map(self, record):
            for left, right in itertools.permutations(map(label, record["line"].split()), 2):
                yield (left, right), 1
                yield (left, "*"), 1

        def partition(self, key, n):
            return hash(key[0]) % n

        def reduce(self, key, counts):
            if key[1] == "*":
                self.marginal = sum(counts)
            else:
                yield {"pair": key, "share": sum(counts) / self.marginal}

    totals = Counter(left for left, _ in PAIRS.elements())
    expected = {(label(a), label(b)): count / totals[a] for (a, b), count in PAIRS.items()}
    assert table(text | Frequencies(), "pair", "share") == expected


def test_in_mapper_combining(text):
    class InMapper(Add):
        counts = Counter()  # noqa: RUF012

        def map(self, record):
            self.counts.update(record["line"].split())

        def teardown(self):
            yield from self.counts.items()

    assert table(text | InMapper(), "key", "count") == WORDS


def test_secondary_sort():
    class Warmest(mr.Job):
        def map(self, reading):
            yield (reading["year"], reading["degrees"]), reading["degrees"]

        def partition(self, key, n):
            return key[0] % n

        def group_key(self, key):
            return key[0]

        def sort_key(self, key):
            return key[0], mr.descending(key[1])

        def reduce(self, year, degrees):
            yield {"year": year, "degrees": list(degrees)}

    readings = [{"year": 1990 + n % 4, "degrees": n * 37 % 23 - 9.5} for n in range(40)]
    expected = defaultdict(list)
    for reading in sorted(readings, key=lambda reading: -reading["degrees"]):
        expected[reading["year"]].append(reading["degrees"])
    assert table(mr.from_records(readings) | Warmest(), "year", "degrees") == expected


def test_inverted_index():
    class Index(mr.Job):
        def map(self, document):
            for word, count in Counter(document["text"].split()).items():
                yield word, (document["name"], count)

        def reduce(self, word, postings):
            yield {"word": word, "postings": sorted(postings)}

    expected = {
        word: sorted((d["name"], d["text"].count(word)) for d in DOCUMENTS if word in d["text"])
        for word in WORDS
    }
    assert table(mr.from_records(DOCUMENTS) | Index(), "word", "postings") == expected


def test_top_ten(text):
    class TopTen(mr.Job):
        partitions = 1

        def setup(self):
            self.best = []

        def map(self, record):
            heapq.heappush(self.best, (record["count"], record["key"]))
            if len(self.best) > 10:
                heapq.heappop(self.best)

        def teardown(self):
            for entry in self.best:
                yield None, entry

        def reduce(self, _, entries):
            for count, word in heapq.nlargest(10, entries):
                yield {"word": word, "count": count}

    expected = sorted(((count, word) for word, count in WORDS.items()), reverse=True)[:10]
    assert [(r["count"], r["word"]) for r in text | WordCount() | TopTen()] == expected


def test_friend_recommendation():
    class Mutual(mr.Job):
        def map(self, user):
            for friend in user["friends"]:
                yield user["id"], (friend, "friend")
            for one, other in itertools.permutations(user["friends"], 2):
                yield one, (other, 1)

        def reduce(self, user, others):
            others = list(others)
            friends = {other for other, mark in others if mark == "friend"}
            counts = Counter(other for other, _ in others if other not in friends)
            yield {"user": user, "best": sorted(counts.items(), key=lambda c: (-c[1], c[0]))[:3]}

    def best(user):
        strangers = set(FRIENDS) - {user, *FRIENDS[user]}
        shared = [(-len({*FRIENDS[user]} & {*FRIENDS[other]}), other) for other in strangers]
        return [(other, -count) for count, other in sorted(shared) if count][:3]

    users = mr.from_records({"id": user, "friends": friends} for user, friends in FRIENDS.items())
    assert table(users | Mutual(), "user", "best") == {u: best(u) for u in FRIENDS if FRIENDS[u]}


A, B = np.arange(12).reshape(3, 4) - 5, np.arange(8).reshape(4, 2) / 2
CELLS = [
    {"matrix": name, "row": i, "column": j, "value": value.item()}
    for name, matrix in [("A", A), ("B", B)]
    for (i, j), value in np.ndenumerate(matrix)
]


def test_matrix_product_in_one_pass():
    class Product(mr.Job):
        def map(self, cell):
            if cell["matrix"] == "A":
                for k in range(2):
                    yield (cell["row"], k), ("A", cell["column"], cell["value"])
            else:
                for i in range(3):
                    yield (i, cell["column"]), ("B", cell["row"], cell["value"])

        def reduce(self, cell, entries):
            a, b = {}, {}
            for matrix, j, value in entries:
                (a if matrix == "A" else b)[j] = value
            yield {"cell": cell, "value": sum(a[j] * b[j] for j in a)}

    assert table(mr.from_records(CELLS) | Product(), "cell", "value") == dict(np.ndenumerate(A @ B))


def test_matrix_product_in_two_passes():
    class Multiply(mr.Job):
        def map(self, cell):
            yield cell["column" if cell["matrix"] == "A" else "row"], cell

        def reduce(self, j, cells):
            cells = list(cells)
            for a in (cell for cell in cells if cell["matrix"] == "A"):
                for b in (cell for cell in cells if cell["matrix"] == "B"):
                    yield {"cell": (a["row"], b["column"]), "product": a["value"] * b["value"]}

    class AddUp(Add):
        def map(self, record):
            yield record["cell"], record["product"]

    product = mr.from_records(CELLS) | Multiply() | AddUp()
    assert table(product, "key", "count") == dict(np.ndenumerate(A @ B))


def test_triangles():
    class Wedges(mr.Job):
        def map(self, edge):
            yield edge["low"], edge["high"]

        def reduce(self, node, neighbours):
            for ends in itertools.combinations(sorted(neighbours), 2):
                yield {"ends": ends, "middle": node}

    class Close(mr.Job):
        def map(self, record):
            if "ends" in record:
                yield record["ends"], record["middle"]
            else:
                yield (record["low"], record["high"]), "$"

        def reduce(self, ends, middles):
            middles = list(middles)
            if "$" in middles:
                yield from ({"triangle": (middle, *ends)} for middle in middles if middle != "$")

    edges = mr.from_records({"low": low, "high": high} for low, high in EDGES)
    triples = itertools.combinations(range(12), 3)
    expected = [t for t in triples if set(itertools.combinations(t, 2)) <= set(EDGES)]
    assert sorted(r["triangle"] for r in Close()(edges | Wedges(), edges)) == expected != []


def frequent(baskets, least):
    counts = Counter(
        items
        for basket in baskets
        for size in (1, 2, 3)
        for items in itertools.combinations(sorted(basket), size)
    )
    return {items: count for items, count in counts.items() if count >= least}


def test_son(text):
    class Candidates(mr.Job):
        def setup(self):
            self.baskets = []

        def map(self, record):
            self.baskets.append(set(record["line"].split()))

        def teardown(self):
            if self.phase == "map":
                for items in frequent(self.baskets, 3 * len(self.baskets) / len(LINES)):
                    yield items, 1

        def reduce(self, items, _):
            yield {"items": items}

    class Support(Add):
        def __init__(self, candidates):
            self.candidates = candidates

        def map(self, record):
            basket = set(record["line"].split())
            return [(items, 1) for items in self.candidates if basket.issuperset(items)]

    candidates = [record["items"] for record in text | Candidates()]
    found = (text | Support(candidates)).filter(lambda record: record["count"] >= 3)
    assert table(found, "key", "count") == frequent([set(line.split()) for line in LINES], 3)


def test_parallel_breadth_first_search(engine):
    class Step(mr.Job):
        def map(self, node):
            yield node["id"], node
            for other in node["links"]:
                yield other, node["distance"] + 1

        def reduce(self, name, values):
            nearest = math.inf
            for value in values:
                if isinstance(value, dict):
                    node = value
                else:
                    nearest = min(nearest, value)
            if nearest < node["distance"]:
                node["distance"] = nearest
                mr.increment("search", "changed")
            yield node

    graph = mr.from_records(
        {"id": n, "links": links, "distance": math.inf if n else 0} for n, links in FRIENDS.items()
    )
    while True:
        run = engine.run(graph | Step())
        graph = run.outputs[0]
        if run.counters["search"]["changed"] == 0:
            break

    expected, queue = dict.fromkeys(FRIENDS, math.inf) | {0: 0}, [0]
    for node in queue:
        for other in FRIENDS[node]:
            if expected[other] == math.inf:
                expected[other] = expected[node] + 1
                queue.append(other)
    assert repr(sorted(table(graph, "id", "distance").items())) == repr(sorted(expected.items()))


def test_naive_bayes():
    class Train(Add):
        def map(self, message):
            for word in message["text"].split():
                yield (message["spam"], word), 1
                yield (message["spam"], "*"), 1

        def partition(self, key, n):
            return key[0] % n

        def reduce(self, key, counts):
            if key[1] == "*":
                self.total = sum(counts)
            else:
                yield {"key": key, "log": math.log((sum(counts) + 1) / (self.total + len(WORDS)))}

    class Classify(mr.Job):
        partitions = 0

        def __init__(self, model):
            self.model = model

        def map(self, message):
            yield message["text"], judge(self.model, message["text"])

    def judge(model, text):
        ham, spam = (sum(model.get((s, w), -9) for w in text.split()) for s in (False, True))
        return spam > ham

    messages = [{"text": line, "spam": "e" in line} for line in LINES]
    counts = Counter((m["spam"], word) for m in messages for word in m["text"].split())
    totals = Counter(spam for spam, _ in counts.elements())
    expected = {key: math.log((n + 1) / (totals[key[0]] + len(WORDS))) for key, n in counts.items()}
    model = table(mr.from_records(messages) | Train(), "key", "log")
    assert model == expected
    verdicts = (mr.from_records(messages) | Classify(model)).collect()
    assert verdicts == [{"key": line, "value": judge(expected, line)} for line in LINES]


def test_tf_idf():
    class Counts(Add):
        def map(self, document):
            for word in document["text"].split():
                yield (word, document["name"]), 1

    class Frequencies(mr.Job):
        def map(self, record):
            word, name = record["key"]
            yield name, (word, record["count"])

        def reduce(self, name, counts):
            counts = dict(counts)
            for word, count in counts.items():
                yield {"word": word, "posting": (name, count / sum(counts.values()))}

    class Weights(mr.Job):
        def map(self, record):
            yield record["word"], record["posting"]

        def reduce(self, word, postings):
            postings = list(postings)
            for name, tf in postings:
                yield {"key": (word, name), "weight": tf * math.log(len(LINES) / len(postings))}

    expected = {
        (word, d["name"]): (d["text"].count(word) / len(d["text"].split()))
        * math.log(len(LINES) / sum(word in line for line in LINES))
        for d in DOCUMENTS
        for word in d["text"].split()
    }
    weights = mr.from_records(DOCUMENTS) | Counts() | Frequencies() | Weights()
    assert table(weights, "key", "weight") == expected


def test_page_rank():
    class Round(mr.Job):
        def map(self, page):
            yield page["id"], page["links"]
            for target in page["links"]:
                yield target, page["rank"] / len(page["links"])

        def reduce(self, page, values):
            links, received = [], 0
            for value in values:
                if isinstance(value, list):
                    links = value
                else:
                    received += value
            yield {"id": page, "links": links, "rank": 0.15 + 0.85 * received}

    pages = mr.from_records({"id": n, "links": links, "rank": 1} for n, links in FRIENDS.items())
    ranks = dict.fromkeys(FRIENDS, 1)
    for _ in range(4):
        pages = pages | Round()
        ranks = {
            page: 0.15 + 0.85 * sum(ranks[other] / len(FRIENDS[other]) for other in links)
            for page, links in FRIENDS.items()
        }
    assert table(pages, "id", "rank") == pytest.approx(ranks)


def test_k_means():
    class Move(mr.Job):
        def __init__(self, centres):
            self.centres = centres

        def map(self, record):
            point = np.array(record["point"])
            yield np.argmin([np.linalg.norm(point - c) for c in self.centres]), (point, 1)

        def combine(self, cluster, parts):
            total, count = np.zeros(2), 0
            for point, weight in parts:
                total += point
                count += weight
            yield total, count

        def reduce(self, cluster, parts):
            total, count = next(self.combine(cluster, parts))
            yield {"cluster": cluster, "centre": total / count}

    points = [(n * 7 % 11 + n % 3 * 9.0, n * 5 % 13 / 2) for n in range(40)]
    data, centres, expected = mr.from_records({"point": p} for p in points), points[:3], points[:3]
    for _ in range(3):
        moved = table(data | Move(centres), "cluster", "centre")
        centres = [moved[cluster] for cluster in range(3)]
        clusters = defaultdict(list)
        for point in points:
            clusters[min(range(3), key=lambda c: math.dist(point, expected[c]))].append(point)
        expected = [[sum(x) / len(x) for x in zip(*clusters[c], strict=True)] for c in range(3)]
    assert np.allclose(centres, expected)
