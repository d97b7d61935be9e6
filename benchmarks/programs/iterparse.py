"""The loop that people write: lxml's `iterparse` and a dict, on one core."""

from lxml import etree

from benchmarks.programs.common import main, save_activity, widen


def min_max_count(site: str, out: str) -> None:
    users: dict[str | None, tuple[str, str, int]] = {}
    for _, row in etree.iterparse(f"{site}/Posts.xml", tag="row"):
        user, date = row.get("OwnerUserId"), row.get("CreationDate")
        users[user] = widen(users.get(user, (date, date, 0)), (date, date, 1))
        row.clear()
        while row.getprevious() is not None:
            del row.getparent()[0]
    save_activity(((user and int(user), dates) for user, dates in users.items()), out)


if __name__ == "__main__":
    main(globals())
