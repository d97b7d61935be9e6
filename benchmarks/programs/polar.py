"""Polars, reading lines and pulling attributes out with regular expressions."""

import polars as pl

from benchmarks.programs.common import COMMENTS, ENTITIES, USERS, main, post_fields


def attribute(name: str, kind: str) -> pl.Expr:
    raw = pl.col("line").str.extract(f' {name}="([^"]+)"').alias(name)
    if kind == "int":
        return raw.cast(pl.Int64)
    if kind == "time":
        return raw.str.to_datetime("%Y-%m-%dT%H:%M:%S%.3f", time_unit="us", cache=False)
    if kind == "tags":
        bars = raw.str.replace_many({"&gt;&lt;": "|", "&lt;": "", "&gt;": ""}, leftmost=True)
        return bars.str.strip_chars("|").str.split("|")
    return raw.str.replace_many(ENTITIES)


def table(site: str, name: str, fields: dict[str, str]) -> pl.LazyFrame:
    lines = pl.scan_lines(f"{site}/{name}.xml", name="line")
    rows = lines.filter(pl.col("line").str.starts_with("  <row"))
    return rows.select(attribute(field, kind) for field, kind in fields.items())


def min_max_count(site: str, out: str) -> None:
    posts = table(site, "Posts", {"OwnerUserId": "int", "CreationDate": "time"})
    date = pl.col("CreationDate")
    activity = posts.group_by("OwnerUserId").agg(min=date.min(), max=date.max(), count=date.count())
    activity.sink_parquet(out, compression="snappy", maintain_order=False)


def join(site: str, out: str) -> None:
    comments, users = table(site, "Comments", COMMENTS), table(site, "Users", USERS)
    joined = comments.join(users, left_on="UserId", right_on="Id", coalesce=False)
    joined.sink_parquet(out, compression="snappy", maintain_order=False)


def sort(site: str, out: str) -> None:
    table(site, "Posts", post_fields(site)).sort("Score").sink_parquet(out, compression="snappy")


if __name__ == "__main__":
    main(globals())
