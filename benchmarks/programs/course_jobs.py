"""Two jobs as a course writes them for mrjob. We run this very file."""

import os
import re
from collections.abc import Iterator
from typing import Any

from mrjob.job import MRJob
from mrjob.step import MRStep

WORD = re.compile(r"[\w']+")


class WordCount(MRJob):
    def mapper(self, _: None, line: str) -> Iterator[Any]:
        for word in WORD.findall(line):
            yield word.lower(), 1

    def combiner(self, word: str, counts: Iterator[int]) -> Iterator[Any]:
        yield word, sum(counts)

    def reducer(self, word: str, counts: Iterator[int]) -> Iterator[Any]:
        yield word, sum(counts)


class MostUsedWords(WordCount):
    def steps(self) -> list[MRStep]:
        return [
            MRStep(mapper=self.mapper, combiner=self.combiner, reducer=self.to_one_key),
            MRStep(reducer=self.top_ten),
        ]

    def to_one_key(self, word: str, counts: Iterator[int]) -> Iterator[Any]:
        yield None, (sum(counts), word)

    def top_ten(self, _: None, pairs: Iterator[Any]) -> Iterator[Any]:
        yield from sorted(pairs, reverse=True)[:10]


if __name__ == "__main__":
    # mrjob's local runner starts this file again for each task, with other arguments.
    {"count": WordCount, "top": MostUsedWords}[os.environ["BENCH_JOB"]].run()
