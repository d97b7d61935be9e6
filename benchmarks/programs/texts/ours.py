"""`NearDistinct`, with its default settings."""

import mrcore as mr
from benchmarks.programs.ours import engine
from benchmarks.programs.tables import serve
from mrpatterns.filtering import NearDistinct


def run(job: str, folder: str, out: str) -> None:
    (mr.read(folder) | NearDistinct("text")).write(out)


if __name__ == "__main__":
    with engine():
        serve(run)
