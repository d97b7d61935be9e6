import gzip
import subprocess
import sys
from datetime import datetime

import pytest

import mrcore as mr
from mrpatterns.stackexchange import Site, read_table
from tests.patterns.stackexchange.dumps import by_lxml, ids, pack, present, xml
from tests.support import SAMPLE, SITES, site_folder

POSTS = xml("posts", 'Id="2" Tags="&lt;a&gt;&lt;c#&gt;"', 'Id="1" Tags="|a|c#|"')


def site_of(folder, on_error="raise", **tables):
    folder.mkdir(exist_ok=True)
    for name, content in tables.items():
        (folder / f"{name}.xml").write_bytes(content)
    return Site(folder, on_error)


@pytest.mark.parametrize("name", SITES)
def test_every_attribute_of_every_table_is_what_lxml_reads(name):
    folder = site_folder(name)
    site, files = Site(folder), list(folder.glob("*.xml"))
    assert len(site.tables) == len(files)
    for path in files:
        assert present(site.table(path.stem)) == by_lxml(path)


def test_a_dump_of_2011_has_nulls_midnights_and_fewer_tables(tmp_path):
    site = site_of(
        tmp_path,
        posts=xml("posts", 'Id="1" ViewCount="" OwnerUserId="-1"'),
        votes=xml("votes", 'Id="1" PostId="99" CreationDate="2011-10-11"'),
        comments=xml("comments", 'Id="1"'),
    )
    assert present(site.posts) == [{"Id": 1, "OwnerUserId": -1}]
    assert site.votes.collect()[0]["CreationDate"] == datetime(2011, 10, 11)
    assert site.comments.select("Score").collect() == [{"Score": None}]
    assert site.tables == ["posts", "comments", "votes"]
    with pytest.raises(mr.Error, match=r"no table 'post_links'\. It has: posts, comments, votes"):
        _ = site.post_links


def test_both_spellings_of_tags_give_one_list_in_the_files_order(tmp_path):
    posts = site_of(tmp_path, POSTS=POSTS).posts
    assert present(posts) == [{"Id": 2, "Tags": ["a", "c#"]}, {"Id": 1, "Tags": ["a", "c#"]}]


def test_an_unknown_attribute_is_kept_as_text_however_late_it_comes(tmp_path):
    site = site_of(tmp_path / "xml", Users=xml("users", *['Id="1"'] * 99, 'Id="2" Karma="007"'))
    with mr.Engine(backend="inline", split_size=300):
        for form in site, site.convert(tmp_path / "parquet"):
            assert present(form.users)[-1] == {"Id": 2, "Karma": "007"}


def test_a_file_of_2024_in_utf16_with_a_licence_is_read(tmp_path):
    text = '<?xml version="1.0" encoding="utf-16"?>\n<!-- a\n<row Id="9"/> -->\n<posts>\n'
    text += '<row Id="1000000001" Body="a\u2028b&#x0E;"/></posts>'
    content, expected = text.encode("utf-16"), [{"Id": 1000000001, "Body": "a\u2028b\x0e"}]
    assert present(site_of(tmp_path, Posts=content, renamed=content).posts) == expected
    assert present(read_table(tmp_path / "renamed.xml")) == expected


def test_a_cut_off_table_is_an_error_unless_skipping_is_asked_for(tmp_path):
    with pytest.raises(mr.InputError, match='on_error="skip"'):
        site_of(tmp_path, Posts=POSTS[:-20]).posts.collect()
    assert ids(Site(tmp_path, on_error="skip").posts) == [2]


def test_a_converted_site_has_the_same_records_and_types(tmp_path):
    site = Site(SAMPLE)
    converted = site.convert(tmp_path / "out")
    assert converted.tables == site.tables and len(site.tables) == 8
    for name in site.tables:
        assert getattr(converted, name).to_arrow().equals(getattr(site, name).to_arrow())


def test_converting_replaces_only_when_told_and_only_with_a_whole_site(tmp_path):
    out = tmp_path / "out"
    old = site_of(tmp_path / "old", Posts=POSTS, Tags=xml("tags"))
    old.convert(out)
    (out / "notes.txt").write_text("mine")
    new = site_of(tmp_path / "new", Posts=xml("posts", 'Id="7"'))
    broken = site_of(tmp_path / "broken", Posts=xml("posts"), Users=b"<users><row Id=")
    with pytest.raises(mr.Error, match="overwrite=True"):
        new.convert(out)
    with pytest.raises(mr.InputError):
        broken.convert(out, overwrite=True)
    assert ids(Site(out).posts) == [2, 1] and Site(out).tags.count() == 0
    assert ids(new.convert(out, overwrite=True).posts) == [7]
    assert sorted(path.name for path in out.iterdir()) == ["Posts.parquet", "notes.txt"]
    with pytest.raises(mr.Error, match=r"already holds Posts\.xml"):
        new.convert(tmp_path / "new", overwrite=True)


def test_what_is_not_one_site_says_why(tmp_path):
    def refused(path, cause):
        with pytest.raises(mr.InputError, match=cause):
            Site(path)

    refused(tmp_path / "absent", "no such file")
    refused(tmp_path, "holds no table")
    site_of(tmp_path / "one", Posts=POSTS)
    assert Site(tmp_path).tables == ["posts"]
    site_of(tmp_path / "two", Posts=POSTS)
    refused(tmp_path, "Open one of: .*one, .*two")
    (tmp_path / "two" / "Posts.xml.gz").write_bytes(gzip.compress(POSTS))
    refused(tmp_path / "two", "both Posts.xml and Posts.xml.gz")
    with pytest.raises(ValueError, match="on_error"):
        Site(tmp_path / "one", on_error="ignore")


@pytest.mark.parametrize(
    "name", ["Posts.xml", "POSTS.XML", "a [1].xml", "download", "b.xml.gz", "x.com-Posts.7z"]
)
def test_a_table_is_known_by_its_name_or_its_root(tmp_path, name):
    (tmp_path / name).write_bytes(gzip.compress(POSTS) if name.endswith("gz") else POSTS)
    if name.endswith("7z"):
        pack(tmp_path / name, {"Posts.xml": POSTS})
    assert ids(read_table(tmp_path / name)) == [2, 1]


def test_bare_rows_are_a_table_if_the_name_says_so(tmp_path):
    (tmp_path / "top-posts.xml").write_text('<row Id="1" />\n<row Id="2" />\n')
    assert ids(read_table(tmp_path / "top-posts.xml")) == [1, 2]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("users.xml", "<users><user><name>a</name></user></users>"),
        ("things.xml", '<things><row Id="1"/></things>'),
        ("posts.csv", 'Body\n"<posts><row />"'),
        ("posts.parquet", ""),
        ("empty.xml", ""),
    ],
)
def test_other_files_are_not_tables(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert read_table(tmp_path / name) is None


def test_opening_a_folder_imports_no_archive_library():
    script = f"""
import sys
from mrpatterns.stackexchange import Site
Site({str(SAMPLE)!r}).posts
print(sorted({{"py7zr", "rich", "sqlite3", "lxml"}} & set(sys.modules)))"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"
