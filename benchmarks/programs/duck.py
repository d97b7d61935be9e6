"""DuckDB, reading lines and pulling attributes out with regular expressions."""

import duckdb

from benchmarks.programs.common import COMMENTS, ENTITIES, USERS, main, post_fields


def attribute(name: str, kind: str) -> str:
    raw = f"""nullif(regexp_extract(line, ' {name}="([^"]*)"', 1), '')"""
    if kind in ("int", "time"):
        return f"{raw}::{'BIGINT' if kind == 'int' else 'TIMESTAMP'}"
    if kind == "tags":
        return f"regexp_extract_all({raw}, '(?:&lt;|\\|)([^&|]+)', 1)"
    for entity, letter in ENTITIES.items():
        raw = f"replace({raw}, '{entity}', chr({ord(letter)}))"
    return raw


def table(name: str, fields: dict[str, str]) -> str:
    columns = ", ".join(f"{attribute(field, kind)} AS {field}" for field, kind in fields.items())
    options = "columns={'line': 'VARCHAR'}, delim='\x01', quote='', escape='', header=false"
    options += ", auto_detect=false, strict_mode=false"
    lines = f"read_csv(getvariable('site') || '/{name}.xml', {options})"
    return f"(SELECT {columns} FROM {lines} WHERE starts_with(line, '  <row'))"


def write(query: str, site: str, out: str, ordered: bool = False) -> None:
    duckdb.execute(f"SET preserve_insertion_order = {ordered}; SET enable_progress_bar = false")
    duckdb.execute("SET VARIABLE site = '{}'".format(site.replace("'", "''")))
    duckdb.sql(query).write_parquet(out, compression="snappy")


def min_max_count(site: str, out: str) -> None:
    posts = table("Posts", {"OwnerUserId": "int", "CreationDate": "time"})
    summaries = ", ".join(f"{name}(CreationDate) AS {name}" for name in ("min", "max", "count"))
    write(f"SELECT OwnerUserId, {summaries} FROM {posts} GROUP BY 1", site, out)


def join(site: str, out: str) -> None:
    tables = f"{table('Comments', COMMENTS)} c JOIN {table('Users', USERS)} u ON c.UserId = u.Id"
    write(f"SELECT c.*, u.Id AS Id_right, Reputation, DisplayName FROM {tables}", site, out)


def sort(site: str, out: str) -> None:
    write(f"FROM {table('Posts', post_fields(site))} ORDER BY Score", site, out, ordered=True)


if __name__ == "__main__":
    main(globals())
