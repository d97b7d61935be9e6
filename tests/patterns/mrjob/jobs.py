"""Jobs as courses write them. The tests also load this file with mrjob's own imports.

No job's output depends on how its input is split. `ARGS` are a job's arguments, and `INPUT` its
input, in the folder that `inputs.py` fills.
"""

# ruff: noqa: RUF012, SIM112

import collections
import heapq
import itertools
import os
import re

from mrpatterns.mrjob import protocol
from mrpatterns.mrjob.compat import jobconf_from_env
from mrpatterns.mrjob.job import MRJob
from mrpatterns.mrjob.step import MRStep

WORD = re.compile(r"\w+")
Point = collections.namedtuple("Point", "x y")
SEEN = {}


class Words(MRJob):
    INPUT = ["poem.txt"]
    ARGS = []

    def mapper(self, _, line):
        for word in WORD.findall(line.lower()):
            yield word, 1

    def reducer(self, word, counts):
        yield word, sum(counts)


class Ratings(MRJob):
    INPUT = ["ratings.tsv"]
    ARGS = []

    def mapper(self, _, line):
        user, film, stars = line.split("\t")
        yield user, (int(film), float(stars))

    def reducer(self, user, ratings):
        yield user, list(ratings)


class Combined(Words):
    def combiner(self, word, counts):
        yield word, sum(counts)


class CombinerThatChangesKeys(Words):
    def combiner(self, word, counts):
        yield word[0], sum(counts)


class CombinerThatChangesTheValuesShape(Words):
    def combiner(self, word, counts):
        yield word, {"n": (sum(counts),)}

    def reducer(self, word, parts):
        yield word, sum(part["n"][0] for part in parts)


class CombinerWithInitAndFinal(Words):
    def combiner_init(self):
        self.total = 0

    def combiner(self, word, counts):
        self.total += (count := sum(counts))
        yield word, count

    def combiner_final(self):
        yield "*", self.total


class CombinerAndNoReducer(Words):
    def lines(self, _, line):
        yield line, 1
        yield line, 2

    def steps(self):
        return [MRStep(mapper=self.lines, combiner=self.reducer)]


class CombinerThatReadsJobconf(Words):
    JOBCONF = {"my.factor": 3}

    def combiner(self, word, counts):
        yield word, sum(counts) * int(jobconf_from_env("my.factor"))


class MeanWithCombiner(Ratings):
    def mapper(self, _, line):
        _, film, stars = line.split("\t")
        yield int(film), (float(stars), 1)

    def combiner(self, film, parts):
        totals, counts = zip(*parts, strict=True)
        yield film, (sum(totals), sum(counts))

    def reducer(self, film, parts):
        totals, counts = zip(*parts, strict=True)
        yield film, sum(totals) / sum(counts)


class InMapperCombining(Words):
    def mapper_init(self):
        self.counts = collections.Counter()

    def mapper(self, _, line):
        self.counts.update(line.split())

    def mapper_final(self):
        return self.counts.items()


class OnlyMapper(Words):
    def steps(self):
        return [MRStep(mapper=self.mapper)]


class OnlyReducer(Words):
    def longest(self, key, lines):
        yield key, max(lines, key=len)

    def steps(self):
        return [MRStep(reducer=self.longest)]


class OnlyInitAndFinal(Words):
    def nothing(self):
        return None

    def steps(self):
        return [MRStep(mapper_init=self.nothing, reducer_final=self.nothing)]


class MostUsedWords(Combined):
    def to_one_key(self, word, counts):
        yield None, (sum(counts), word)

    def top(self, _, pairs):
        yield from heapq.nlargest(3, pairs)

    def steps(self):
        return [
            MRStep(mapper=self.mapper, combiner=self.combiner, reducer=self.to_one_key),
            MRStep(reducer=self.top),
        ]


class FourSteps(Words):
    def swap(self, word, count):
        yield count, len(word)

    def steps(self):
        return [
            MRStep(mapper=self.mapper),
            MRStep(reducer=self.reducer),
            MRStep(mapper=self.swap),
            MRStep(combiner=self.reducer, reducer=self.reducer),
        ]


class PageRank(Ratings):
    ARGS = ["--rounds", "3"]

    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--rounds", type=int, default=1)

    def start(self, user, ratings):
        yield user, {"rank": 1024, "links": [f"u{film % 4}" for film, _ in ratings]}

    def spread(self, user, node):
        yield user, node["links"]
        for link in node["links"]:
            yield link, node["rank"] // len(node["links"])

    def gather(self, user, values):
        values = list(values)
        links = next((value for value in values if isinstance(value, list)), [])
        yield user, {"rank": sum(v for v in values if isinstance(v, int)), "links": links}

    def steps(self):
        rounds = [MRStep(mapper=self.spread, reducer=self.gather)] * self.options.rounds
        return [MRStep(mapper=self.mapper, reducer=self.start), *rounds]


class PairsAsKeys(Words):
    def mapper(self, _, line):
        return [(pair, 1) for pair in itertools.pairwise(line.split())]

    def reducer(self, pair, counts):
        yield pair, (type(pair).__name__, sum(counts))


class WhatJsonDoesToValues(Words):
    def mapper(self, _, line):
        yield len(line), {1: (None, True), 2.5: Point(1e22, float("inf")), None: line, "n": 2**70}

    def reducer(self, length, values):
        yield length, repr(list(values))


class KeysOfEveryKind(Words):
    def mapper(self, _, line):
        for key in None, True, "1", 10, 9, -1, 2.5, "é\t", (1, "a"), [1, "a"], {"b": 1, "a": 2}, "":
            yield key, 1


class EqualNumbersAreOneKey(Words):
    def mapper(self, _, line):
        yield from [(1, 1), (1.0, 1)]
        # These fill the other reducers, so that mrjob does not cut between the two.
        yield from [(2, 1)] * 30


class KeysInOrder(Words):
    """mrjob gives each reducer a range of the keys, so only its order within one can be seen."""

    def mapper(self, _, line):
        for key in 10, 9, "b", "B", "a b", "a", "é", "~", None, [1, 2], [1], -3:
            yield key, 1

    def reducer_init(self):
        self.last = ""

    def reducer(self, key, values):
        text = protocol.JSONValueProtocol().write(None, key).decode()
        yield key, self.last < text
        self.last = text


class ValuesInInputOrder(Ratings):
    pass


class SortedValues(Ratings):
    SORT_VALUES = True


class SortedValuesJoin(Ratings):
    INPUT = ["ratings.tsv", "films.tsv"]
    SORT_VALUES = True

    def mapper(self, _, line):
        fields = line.split("\t")
        if os.environ["mapreduce_map_input_file"].endswith("films.tsv"):
            yield fields[0], ["A", fields[1]]
        else:
            yield fields[1], ["B", fields[0]]

    def combiner(self, film, values):
        return ((film, value) for value in values)

    def reducer(self, film, values):
        _, title = next(values)
        yield title, [user for _, user in values]


class SortedText(Ratings):
    SORT_VALUES = True
    INTERNAL_PROTOCOL = protocol.RawProtocol

    def mapper(self, _, line):
        yield tuple(line.split("\t", 1))


class ValuesComeOnce(Words):
    def reducer(self, word, counts):
        yield word, [sum(counts), sum(counts)]


class RawOutput(Words):
    OUTPUT_PROTOCOL = protocol.RawValueProtocol

    def reducer(self, word, counts):
        yield None, f"{word},\n{sum(counts)}"


class RawKeysAndValues(Ratings):
    INPUT = ["ratings.tsv", "poem.txt"]
    INPUT_PROTOCOL = INTERNAL_PROTOCOL = OUTPUT_PROTOCOL = protocol.RawProtocol

    def mapper(self, key, value):
        yield key, value

    def reducer(self, key, values):
        yield key, "|".join(map(str, values))


class Bytes(Words):
    INPUT = ["odd.txt"]
    INPUT_PROTOCOL = protocol.BytesValueProtocol
    INTERNAL_PROTOCOL = OUTPUT_PROTOCOL = protocol.BytesProtocol

    def mapper(self, _, line):
        yield line.upper(), b"%d" % len(line)

    def reducer(self, key, values):
        yield key, b",".join(values)


class OddBytesAsText(Words):
    INPUT = ["odd.txt"]

    def mapper(self, _, line):
        yield line, 1


class JsonLines(Words):
    INPUT = ["reviews.json"]
    INPUT_PROTOCOL = OUTPUT_PROTOCOL = protocol.JSONValueProtocol

    def mapper(self, _, review):
        yield review["shop"], review["stars"]

    def reducer(self, shop, stars):
        yield "dropped", {"shop": shop, "best": max(stars)}


class OutputAsInput(Words):
    INPUT = ["earlier"]
    INPUT_PROTOCOL = protocol.JSONProtocol

    def mapper(self, key, value):
        yield key[0], value


class Pickles(Words):
    INTERNAL_PROTOCOL = protocol.PickleProtocol

    def mapper(self, _, line):
        yield len(line) % 3, (Point(1, 2), set(line.split()))

    def reducer(self, key, values):
        points, words = zip(*values, strict=True)
        yield key, (points[0].y, sorted(set().union(*words)))


class Reprs(PairsAsKeys):
    INTERNAL_PROTOCOL = OUTPUT_PROTOCOL = protocol.ReprProtocol

    def combiner(self, pair, counts):
        yield pair, sum(counts)


class CommaProtocol:
    def read(self, line):
        key, value = line.decode().split(",")
        return key, int(value)

    def write(self, key, value):
        return f"{key},{value}".encode()


class OwnProtocol(Words):
    def output_protocol(self):
        return CommaProtocol()


class PickedProtocols(MostUsedWords):
    def pick_protocols(self, step_num, step_type):
        read, write = super().pick_protocols(step_num, step_type)
        if (step_num, step_type) == (0, "reducer"):
            return read, protocol.ReprProtocol().write
        return (protocol.ReprProtocol().read if step_num else read), write


class PassthruArguments(Words):
    ARGS = ["--least", "4", "-u", "--skip=the", "--skip", "hops", "--timeout", "soon"]

    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--least", type=int, default=0)
        self.add_passthru_arg("-u", "--upper", action="store_true")
        self.add_passthru_arg("--skip", action="append")
        self.add_passthru_arg("--timeout")

    def mapper(self, _, line):
        yield self.options.timeout, 1
        for word in line.split():
            if len(word) >= self.options.least and word not in self.options.skip:
                yield word.upper() if self.options.upper else word, 1


class FileArgument(Ratings):
    ARGS = ["--titles=side/titles.tsv"]

    def configure_args(self):
        super().configure_args()
        self.add_file_arg("--titles")

    def reducer_init(self):
        assert os.path.samefile(self.options.titles, "titles.tsv")
        with open(self.options.titles) as file:
            self.titles = dict(line.rstrip().split("\t") for line in file)

    def reducer(self, user, ratings):
        yield user, [self.titles[str(film)] for film, _ in ratings]


class FilesBesideTheScript(Combined):
    FILES = ["__init__.py#empty"]
    ARGS = ["--files", "side/titles.tsv#renamed", "--dirs", "side"]

    def mapper(self, _, line):
        for name in "empty", "renamed", "side/titles.tsv":
            yield name, os.path.getsize(name)


class Jobconf(Words):
    JOBCONF = {"a.b": "class", "c.d": "class", "e.f": True, "mapred.reduce.tasks": 1}
    ARGS = ["-D", "c.d=flag", "--jobconf", "g.h=x=y", "--cmdenv", "PLACE=pub"]

    def look(self, *_):
        names = ["a.b", "c.d", "e.f", "g.h", "mapreduce.job.reduces", "mapreduce.task.ismap"]
        yield [*map(jobconf_from_env, names), jobconf_from_env("no", 7), os.environ["PLACE"]], 1

    def look_again(self, key, _):
        yield key, next(self.look())

    def steps(self):
        own = {"a.b": "step", "c.d": 2}
        return [MRStep(mapper=self.look, jobconf=own), MRStep(reducer=self.look_again)]


class InvertedIndex(Words):
    INPUT = ["books", "poem*.txt", "packed.gz", "packed.bz2"]

    def mapper_init(self):
        self.name = os.path.basename(jobconf_from_env("map.input.file"))

    def mapper(self, _, line):
        for word in line.split():
            yield word, self.name

    def reducer(self, word, names):
        yield word, sorted(set(names))


class WholeFiles(Words):
    INPUT = ["poem.txt", "odd.txt"]

    def sizes(self, path, uri):
        yield os.path.basename(uri), os.path.getsize(path)

    def steps(self):
        return [MRStep(mapper_raw=self.sizes)]


class Counters(MostUsedWords):
    def mapper(self, _, line):
        self.increment_counter("lines, all", "seen")
        self.increment_counter("by length", len(line) // 10, len(line))
        self.set_status("reading")
        return super().mapper(_, line)

    def top(self, _, pairs):
        self.increment_counter("lines, all", "none", 0)
        self.increment_counter("lines, all", "seen", -2)
        return super().top(_, pairs)


class NoInput(Words):
    INPUT = ["empty.txt"]

    def mapper_final(self):
        yield "the end", 0


class NoOutput(MostUsedWords):
    def mapper(self, _, line):
        return None


class StandardInput(Words):
    INPUT = []


class SharedGlobal(Words):
    def mapper(self, _, line):
        SEEN[line] = len(line)
        return super().mapper(_, line)

    def reducer(self, word, counts):
        yield word, sum(counts) / sum(SEEN.values())
