"""Hadoop's files of settings mean what they mean to its own `Configuration`."""

import pytest

import mrcore as mr
from mrcore.stores.hadoop_settings import new_files, over_site_settings

UMASK = "fs.permissions.umask-mode"


def entry(name, value, more=""):
    return f"<property><name>{name}</name><value>{value}</value>{more}</property>"


@pytest.fixture
def write(tmp_path, monkeypatch):
    def write(name, *entries):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        start = '<configuration xmlns:xi="http://www.w3.org/2001/XInclude">'
        (tmp_path / name).write_text(f"{start}{''.join(entries)}</configuration>")

    monkeypatch.setenv("HADOOP_CONF_DIR", str(tmp_path))
    return write


def test_includes_are_followed_in_order_from_the_file_that_names_them(write):
    absent = f'<xi:include href="no.xml"><xi:fallback>{entry("c", 3)}</xi:fallback></xi:include>'
    write(
        "core-site.xml", entry("a", 1), '<xi:include href="more/one.xml"/>', entry("b", 2), absent
    )
    write("more/one.xml", entry("a", 9), entry("b", 9), '<xi:include href="two.xml"/>')
    write("more/two.xml", f'<property name="{UMASK}" value="077"/>')
    assert over_site_settings({}) == {"a": "9", "b": "2", "c": "3", UMASK: "077"}


@pytest.mark.parametrize(
    ("href", "cause"), [("no.xml", "not a file"), ("core-site.xml", "themsel")]
)
def test_an_include_that_cannot_be_followed_is_an_error(write, href, cause):
    write("core-site.xml", f'<xi:include href="{href}"/>')
    with pytest.raises(mr.Error, match=cause):
        over_site_settings({})


def test_a_final_value_holds_against_a_later_file(write):
    write("core-site.xml", entry("a", 1, "<final>true</final>"), entry("b", 1))
    write("hdfs-site.xml", entry("a", 2), entry("b", 2))
    assert over_site_settings({}) == {"a": "1", "b": "2"}


def test_names_in_values_are_expanded(write, monkeypatch):
    monkeypatch.setenv("COPIES", "2")
    write("core-site.xml", entry("dfs.replication", "${env.COPIES:-5}"), entry("loop", "${loop}"))
    write("hdfs-site.xml", entry("dfs.blocksize", "${size.${kind}}k"), entry("size.big", 4))
    assert new_files(over_site_settings({"kind": "big"}))[:2] == (2, 4096)


@pytest.mark.parametrize(
    ("text", "umask"),
    [("u=rwx,g=rwx,o=", 0o007), ("u=rwx,go=rx", 0o022), ("a+rwx, o-w", 0o002), ("u=rwx", 0o077)],
)
def test_a_symbolic_umask_lists_what_is_allowed(text, umask):
    assert new_files({UMASK: text}).umask == umask
