"""The sites that the benchmarks read."""

from dataclasses import dataclass
from pathlib import Path

from mrpatterns.stackexchange import generate

GENERATED_POSTS = 1_000_000


@dataclass
class Data:
    folder: Path
    given: dict[int, Path | None]

    def site(self, times: int = 1) -> Path:
        """The site, or one with `times` as many posts: as given, or else made here."""
        if given := self.given.get(times):
            return given.resolve()
        site = self.given[times] = self.folder / f"site-{times}x"
        if times == 1:
            return generate(site, posts=GENERATED_POSTS)
        posts = (self.site() / "Posts.xml").read_bytes()
        first, last = posts.index(b"  <row"), posts.rindex(b"</")
        site.mkdir()
        with open(site / "Posts.xml", "wb") as file:
            file.writelines([posts[:first], *[memoryview(posts)[first:last]] * times, posts[last:]])
        return site

    def gigabytes(self, times: int = 1) -> float:
        return (self.site(times) / "Posts.xml").stat().st_size / 1e9
