"""Several sites as one."""

import shutil

import py7zr
import pytest

import mrcore as mr
from mrpatterns.stackexchange import Site, Sites
from tests.support import SAMPLE


@pytest.fixture
def dumps(tmp_path):
    """A folder with tags, and an archive with tags and links."""
    (tmp_path / "ale").mkdir()
    shutil.copy(SAMPLE / "Tags.xml", tmp_path / "ale")
    with py7zr.SevenZipFile(tmp_path / "beer.stackexchange.com.7z", "w") as archive:
        for name in "Tags.xml", "PostLinks.xml":
            archive.write(SAMPLE / name, name)
    return tmp_path


def test_each_record_has_the_name_of_its_site(dumps):
    tags = Site(SAMPLE).tags.collect()
    expected = [tag | {"site": name} for name in ["ale", "beer.stackexchange.com"] for tag in tags]
    for paths in f"{dumps}/*", sorted(dumps.iterdir()):
        assert Sites(paths).tags.collect() == expected
    assert Sites(f"{dumps}/ale/").tags.collect() == expected[: len(tags)]
    assert Sites({"mine": dumps / "ale"}).table("Tags").head(1)[0]["site"] == "mine"


def test_a_site_that_lacks_a_table_is_named(dumps, caplog):
    sites = Sites(dumps / "*")
    assert sites.tables == ["tags", "post_links"]
    assert sites.post_links.count() == Site(SAMPLE).post_links.count()
    assert caplog.messages == ["ale has no table 'post_links'."]
    with pytest.raises(mr.Error, match="They have: tags, post_links"):
        sites.table("posts")


def test_paths_that_give_no_site_or_one_name_twice_are_refused(dumps):
    with pytest.raises(mr.InputError, match="no such file"):
        Sites(dumps / "*.zip")
    with pytest.raises(ValueError, match="at least one"):
        Sites([])
    with pytest.raises(ValueError, match="would be the site 'ale'"):
        Sites([dumps / "ale", dumps / "old" / "ale"])
