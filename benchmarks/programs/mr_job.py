"""mrjob's local runner, with a combiner. mrjob runs this file again for each task."""

import functools
import sys
from collections.abc import Iterator
from typing import Any

from mrjob.job import MRJob

from benchmarks.programs.common import (
    CORES,
    main,
    owner_and_dates,
    save,
    save_activity,
    widen,
    words_in,
)


class Program(MRJob):
    def configure_args(self) -> None:
        super().configure_args()
        self.add_passthru_arg("--words", action="store_true")

    def mapper(self, _: None, line: str) -> Any:
        if self.options.words:
            return ((word, 1) for word in words_in(line))
        return owner_and_dates(line)

    def reducer(self, key: Any, values: Iterator[Any]) -> Iterator[Any]:
        yield key, sum(values) if self.options.words else functools.reduce(widen, values)

    combiner = reducer


def run(*arguments: str) -> list[Any]:
    job = Program(["-r", "local", "--num-cores", str(CORES), "--no-bootstrap-mrjob", *arguments])
    with job.make_runner() as runner:
        runner.run()
        return list(job.parse_output(runner.cat_output()))


def min_max_count(site: str, out: str) -> None:
    save_activity(run(f"{site}/Posts.xml"), out)


def words(site: str, out: str) -> None:
    save(run("--words", f"{site}/Comments.xml"), ["word", "count"], out)


if __name__ == "__main__":
    if any(argument.startswith("--step-num") for argument in sys.argv):
        Program.run()
    else:
        main(globals())
