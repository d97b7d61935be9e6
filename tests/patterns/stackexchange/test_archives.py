import contextlib
import io
import os
import shutil
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import py7zr
import pytest

import mrcore as mr
from mrpatterns.stackexchange import Site, archives, cache_folder, clear_cache, solid_bzip2
from tests.patterns.stackexchange.dumps import BZIP2, by_lxml, ids, pack, present, xml
from tests.support import SAMPLE, shared

TABLES = {"Posts.xml": xml("posts", 'Id="1"'), "USERS.XML": xml("users", 'Id="2"')}


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("MRPATTERNS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def archive(tmp_path):
    return pack(tmp_path / "site.7z", TABLES | {"readme.txt": b"Hello"})


@pytest.fixture
def unpackings(monkeypatch):
    """The names of the archives that get unpacked."""
    names, extract = [], archives._extract
    monkeypatch.setattr(archives, "_extract", lambda *a: (names.append(a[1].name), extract(*a)))
    return names


def assert_whole(site):
    assert (ids(site.posts), ids(site.users)) == ([1], [2])


@pytest.mark.parametrize("name", ["sample", "beer.meta.stackexchange.com.7z"])
def test_a_sites_archive_gives_the_records_of_its_files(tmp_path, name):
    if name == "sample":
        tables = {file.name: file.read_bytes() for file in SAMPLE.glob("*.xml")}
        path = pack(tmp_path / "sample.7z", tables)
    else:
        path = shared("stackexchange", name)
    with py7zr.SevenZipFile(path) as source:
        source.extractall(tmp_path / "files")
    packed, plain = Site(path), Site(tmp_path / "files")
    assert len(packed.tables) == 8
    for file in (tmp_path / "files").iterdir():
        assert present(packed.table(file.stem)) == present(plain.table(file.stem)) == by_lxml(file)


def test_an_archive_is_unpacked_once_even_if_moved(archive, unpackings, capsys):
    assert_whole(Site(archive))
    (archive.parent / "moved").mkdir()
    assert_whole(Site(shutil.move(archive, archive.parent / "moved")))
    assert unpackings == ["site.7z"]
    assert capsys.readouterr().err == ""


def test_an_archive_may_be_inside_another_or_hold_a_folder(tmp_path):
    inner = pack(tmp_path / "inner.7z", {f"dump [1]/{name}": v for name, v in TABLES.items()})
    assert_whole(Site(pack(tmp_path / "OUTER.7Z", {"site.7z": inner.read_bytes()}, filters=None)))


def test_an_archive_of_two_sites_says_where_each_is(archive, tmp_path):
    both = {name: archive.read_bytes() for name in ("a.7z", "a.meta.7z")}
    with pytest.raises(mr.InputError, match="not one site") as caught:
        Site(pack(tmp_path / "both.7z", both))
    assert_whole(Site(caught.value.advice.rpartition(", ")[2]))


def test_an_archive_for_each_table_is_unpacked_only_when_needed(tmp_path, unpackings):
    parts = [pack(tmp_path / f"x.com-{name[:5]}.7z", {name: v}) for name, v in TABLES.items()]
    site = Site(tmp_path)
    assert site.tables == ["posts", "users"] and ids(site.users) == [2]
    assert unpackings == ["x.com-USERS.7z"]
    assert_whole(Site(pack(tmp_path / "all.7z", {p.name: p.read_bytes() for p in parts})))
    pack(tmp_path / "x.com-Votes.7z", TABLES)
    with pytest.raises(mr.InputError, match="no Votes"):
        Site(tmp_path).table("votes")


def test_a_changed_archive_is_noticed_though_its_size_and_time_are_the_same(tmp_path):
    sizes = set()
    for number in 1, 2:
        path = tmp_path / "site.7z"
        with py7zr.SevenZipFile(path, "w", filters=[{"id": py7zr.FILTER_COPY}]) as target:
            target.set_encoded_header_mode(False)
            target.writestr(xml("posts", f'Id="{number}"'), "Posts.xml")
        os.utime(path, (0, 0))
        sizes.add(path.stat().st_size)
        assert ids(Site(path).posts) == [number]
    assert len(sizes) == 1


def test_a_process_that_dies_while_unpacking_does_no_harm(archive, cache):
    script = f"""
import os
from mrpatterns.stackexchange import Site, archives
archives._Writer.close = lambda self: os._exit(9)
Site({str(archive)!r})"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9
    assert list(cache.glob("*.partial/Posts.xml"))
    assert_whole(Site(archive))
    assert not list(cache.glob("*.partial"))


def test_a_file_deleted_from_the_cache_comes_back(archive, cache):
    Site(archive)
    next(cache.rglob("Posts.xml")).unlink()
    assert_whole(Site(archive))


def test_many_at_once_share_one_unpacking(archive, unpackings):
    with ThreadPoolExecutor(6) as pool:
        for site in list(pool.map(Site, [archive] * 6)):
            assert_whole(site)
    assert unpackings == ["site.7z"]


def test_clearing_the_cache_spares_other_files(archive, cache):
    assert clear_cache() == 0
    Site(archive)
    (cache / "mine").mkdir()
    assert cache_folder() == cache.resolve()
    assert clear_cache() == sum(map(len, TABLES.values()))
    assert [path.name for path in cache.iterdir() if path.is_dir()] == ["mine"]
    assert_whole(Site(archive))


@pytest.mark.parametrize("name", ["../../Posts.xml", "{}/Posts.xml", "a\\..\\..\\..\\Posts.xml"])
def test_a_members_name_never_leads_out_of_the_cache(tmp_path, cache, name):
    with py7zr.SevenZipFile(tmp_path / "odd.7z", "w", filters=BZIP2) as target:
        target.writestr(TABLES["Posts.xml"], "Posts.xml")
        target.header.files_info.files[0]["filename"] = name.format(tmp_path)
    with contextlib.suppress(mr.InputError):
        Site(tmp_path / "odd.7z")
    assert all(path.parts[len(cache.parts)].endswith(".unpacked") for path in cache.rglob("*.xml"))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["cache", "odd.7z"]


def test_a_link_in_an_archive_is_not_followed(tmp_path, cache):
    (tmp_path / "secret").write_bytes(TABLES["Posts.xml"])
    (tmp_path / "link").symlink_to("secret")
    with py7zr.SevenZipFile(tmp_path / "odd.7z", "w") as target:
        target.write(tmp_path / "link", "Posts.xml")
    Site(tmp_path / "odd.7z")
    assert next(cache.rglob("Posts.xml")).read_text() == "secret"


def test_an_archive_cut_at_any_byte_is_an_error(archive):
    content = archive.read_bytes()
    for size in range(len(content)):
        archive.write_bytes(content[:size])
        with pytest.raises(mr.InputError, match=r"site\.7z.*cut off"):
            Site(archive)


def test_other_bad_archives_say_why_and_leave_nothing(archive, cache):
    def refused(cause):
        with pytest.raises(mr.InputError, match=cause):
            Site(archive)
        assert not list(cache.glob("*/"))

    content = archive.read_bytes()
    archive.write_bytes(content[:60] + b"\0" * 9 + content[69:])
    refused("damaged")
    archive.write_text("<html>Please log in</html>")
    refused("not a 7z archive")
    pack(archive, TABLES | {"posts.xml": b""})
    refused("same name")
    for hidden in False, True:
        pack(archive, TABLES, filters=None, password="x", header_encryption=hidden)
        refused("password")


def test_a_cache_with_no_room_or_no_folder_names_the_way_out(archive, cache, monkeypatch):
    cache.write_text("a file")
    with pytest.raises(mr.Error, match="Set MRPATTERNS_CACHE"):
        Site(archive)
    cache.unlink()
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=10))
    with pytest.raises(mr.Error, match=r"10 are free\. Set MRPATTERNS_CACHE"):
        Site(archive)


def test_unpacking_holds_little_of_the_archive_in_memory(tmp_path):
    content = bytes(80_000_000)
    path = pack(tmp_path / "big.7z", {"Posts.xml": content}, [{"id": py7zr.FILTER_COPY}])
    tracemalloc.start()
    try:
        Site(path)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < len(content) / 3


def test_a_terminal_shows_progress(archive, monkeypatch):
    terminal = type("Terminal", (io.StringIO,), {"isatty": lambda self: True})()
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setenv("TERM", "xterm")
    Site(archive)
    assert "Unpacking site.7z" in terminal.getvalue()


@pytest.mark.parametrize("streams", [1, 2])
def test_bzip2_is_decoded_on_every_core_and_each_checksum_is_checked(
    tmp_path, monkeypatch, streams
):
    monkeypatch.setattr(solid_bzip2, "SMALLEST", 0)
    monkeypatch.setattr(py7zr.SevenZipFile, "extract", lambda *_, **__: pytest.fail("one core"))
    posts = xml("posts", *(f'Id="{n}"' for n in range(60_000)))
    path = pack(tmp_path / "site.7z", {"readme.txt": b"Hello", "in/Posts.xml": posts})
    with (
        py7zr.SevenZipFile(path, "a", filters=BZIP2)
        if streams == 2
        else contextlib.nullcontext() as more
    ):
        if more:
            more.writestr(TABLES["USERS.XML"], "in/Users.xml")
    found = {file.name: file.read_bytes() for file in archives.unpacked(path).rglob("*.*")}
    assert (found["Posts.xml"], "readme.txt" in found) == (posts, False)
    assert found.get("Users.xml") == (TABLES["USERS.XML"] if streams == 2 else None)
    whole = path.read_bytes()
    for at in 37, 5000:  # in the mark of the first block, which the library passes over, and in it
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :])
        with pytest.raises(mr.InputError, match="damaged"):
            archives.unpacked(path)
