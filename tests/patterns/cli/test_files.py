"""`head`, `schema` and `convert`."""

import shutil
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

import mrcore as mr
from mrpatterns.stackexchange import Site
from tests.support import SAMPLE

PEOPLE = [{"Id": n, "Zip": f"0{n}", "Name": f"Ada {n}"} for n in range(12)]


@pytest.fixture(autouse=True)
def people(tmp_path):
    rows = [f"{person['Id']};{person['Zip']};{person['Name']}" for person in PEOPLE]
    (tmp_path / "people.csv").write_text("\n".join(["Id;Zip;Name", *rows]))


def test_head_prints_the_first_records(cli):
    assert cli("head", "people.csv").records() == PEOPLE[:10]
    assert cli("head", "people.csv", "people.csv", "-n", 13).records() == [*PEOPLE, PEOPLE[0]]
    words = ["--derive", "Tag=Tags[0].upper()", "--select", "Tag", "-n", 1]
    first = Site(SAMPLE).posts.head(1)[0]
    assert cli("head", f"{SAMPLE}:posts", *words).records() == [{"Tag": first["Tags"][0].upper()}]
    table = cli("head", "people.csv", "-n", 11, "--format", "table").out
    assert "Ada 10" in table and "Ada 11" not in table
    assert "0 or more" in cli("head", "people.csv", "-n=-1", status=2).err


def test_schema_prints_each_field_and_its_type(cli):
    assert cli("schema", "people.csv").out == "Id    int64\nZip   string\nName  string\n"
    assert "list<item: string>" in cli("schema", SAMPLE / "Posts.xml").out
    assert "absent.csv" in cli("schema", "absent.csv", status=1).err


def test_convert_writes_any_file_in_the_format_of_the_name(cli):
    for out in "people.jsonl.gz", "people.parquet", "parts":
        cli("convert", "people.csv", out)
        assert mr.read(out).collect() == PEOPLE
    assert "--overwrite" in cli("convert", "people.csv", "parts", status=1).err
    cli("convert", "people.parquet", "parts", "--overwrite", "--where", "Id < 2")
    assert cli("convert", "parts", "-").records() == PEOPLE[:2]
    assert "ends in .db" in cli("convert", "people.csv", "people.db", status=2).err
    cli("convert", "people.csv", "people.xlsx")
    assert openpyxl.load_workbook("people.xlsx").active.max_row == len(PEOPLE) + 1


def test_convert_works_in_a_pipe():
    command = [sys.executable, "-m", "mrpatterns", "convert", "-", "-"]
    command += ["--input-format", "jsonl", "--format", "tsv"]
    assert subprocess.check_output(command, input=b'{"a": 1, "b": 2}').split() == b"a b 1 2".split()


def test_a_url_takes_a_table_but_not_a_site(cli, tmp_path):
    url = f"memory://{tmp_path.name}"
    assert "FOLDER/Posts.parquet URL" in cli("convert", SAMPLE, url, status=2).err
    cli("convert", SAMPLE / "Tags.xml", url, "--backend", "inline")
    assert mr.read(url).collect() == Site(SAMPLE).tags.collect()
    assert not Path("memory:").exists()


def test_a_lone_table_becomes_a_site_unless_a_file_is_named(cli):
    tags = Site(SAMPLE).tags.collect()
    cli("convert", SAMPLE / "Tags.xml", "beer.com")
    assert Site("beer.com").tags.collect() == tags
    for source, out in (SAMPLE / "Tags.xml", "a.pq"), (f"{SAMPLE}:tags", "b.parquet"):
        cli("convert", source, out)
        assert Path(out).is_file() and mr.read(out).collect() == tags


def test_the_tables_of_sites_are_never_mixed(cli):
    assert ":posts" in cli("convert", SAMPLE, "out", "--format", "csv", status=2).err
    for name in "ab":
        Path("dumps", name).mkdir(parents=True)
        shutil.copy(SAMPLE / "Tags.xml", Path("dumps", name))
    assert "not one site" in cli("convert", "dumps", "out", status=1).err
