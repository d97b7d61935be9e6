"""Checks an installed package: its C is in use, and a job runs. Run it with that install's Python.

cibuildwheel runs it on each wheel, so it needs only the package and the sample site.
"""

import subprocess
import sys
from pathlib import Path

import mrcore as mr
from mrpatterns.stackexchange import Site
from mrpatterns.summarization import Count

ROOT = Path(__file__).resolve().parent.parent
POSTS = ROOT / "datasets" / "sample" / "Posts.xml"


class CountOwners(mr.Job):
    def map(self, post):
        yield post["OwnerUserId"], 1

    def reduce(self, owner, ones):
        yield {"OwnerUserId": owner, "count": sum(ones)}


def main():
    assert Path(mr.__file__).parent != ROOT / "mrcore", "This is the checkout, not an install"
    posts, rows = Site(POSTS.parent).posts, POSTS.read_bytes().count(b"<row ")
    with mr.Engine(backend="inline"):
        counts = (posts | Count(by="OwnerUserId")).collect()
        assert sum(record["count"] for record in counts) == rows
        assert (posts | CountOwners()).collect() == counts
    for source in ROOT.glob("mrcore/**/*.c"):
        module = ".".join(source.relative_to(ROOT).with_suffix("").parts)
        assert module in sys.modules, f"{module} is not in use"

    with mr.Engine(workers=2, split_size="200KB"):
        assert (posts | CountOwners()).collect() == counts
    subprocess.run([sys.executable, "-m", "mrpatterns", "--help"], cwd=POSTS.parent, check=True)


if __name__ == "__main__":
    main()
