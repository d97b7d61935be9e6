"""The secondary sort in plain Python, on one core: read the lines, sort, and walk the groups."""

import itertools
from datetime import datetime
from operator import itemgetter

from benchmarks.programs.common import main, save, visits


def attribute(line: str, opening: str) -> str:
    """Several times as fast as a regular expression. Text comes first, so it looks from the end."""
    start = line.rfind(opening) + len(opening)
    return line[start : line.find('"', start)] if start >= len(opening) else ""


def secondary_sort(site: str, out: str) -> None:
    comments = []
    with open(f"{site}/Comments.xml", encoding="utf-8") as file:
        for line in file:
            if user := attribute(line, ' UserId="'):
                created = datetime.fromisoformat(attribute(line, ' CreationDate="'))
                comments.append((int(user), created, int(line.split('"', 2)[1])))
    comments.sort(key=itemgetter(0, 1))
    rows = [
        (user, *visits(comment[1:] for comment in group))
        for user, group in itertools.groupby(comments, itemgetter(0))
    ]
    save(rows, ["user", "visits", "last"], out)


if __name__ == "__main__":
    main(globals())
