"""`filter`, `head` and `show`, and the advice for what other libraries spell differently."""

import pytest

import mrcore as mr
from mrpatterns.joins import Join

POSTS = [{"Id": n, "Title": None if n == 1 else f"ale\x1b{'!' * 30 * n}"} for n in range(12)]


@pytest.fixture
def posts():
    with mr.Engine(backend="inline"):
        yield mr.from_records(POSTS, splits=3)


def test_filter_takes_an_expression_or_a_function_and_nothing_else(posts):
    assert posts.filter(mr.field("Title").length() < 70).collect() == [POSTS[0], POSTS[2]]
    assert posts.filter(lambda post: post["Id"] % 2).collect() == POSTS[1::2]
    with pytest.raises(TypeError, match=r"field\('Score'\) > 5"):
        posts.filter("Id > 5")


def test_head_gives_the_first_records(posts):
    assert (posts.head(), posts.head(0), posts.head(99)) == (POSTS[:10], [], POSTS)


def test_show_prints_a_table_that_is_safe_for_a_terminal(posts, capsys):
    posts.show(3)
    header, first, second, third = capsys.readouterr().out.splitlines()
    assert (header.split(), second.split()) == (["Id", "Title"], ["1", "null"])
    assert "ale" in first and "\x1b" not in first
    assert len(third) < 50
    posts.filter(mr.field("Id") < 0).show()
    assert capsys.readouterr().out == "no records\n"


@pytest.mark.parametrize(
    ("name", "spelling"),
    [
        ("join", r"Join\(.*\)\(left, right\)"),
        ("groupby", r"Count\(by="),
        ("sort", "TotalOrderSort"),
    ],
)
def test_a_data_frames_method_shows_our_spelling(posts, name, spelling):
    with pytest.raises(AttributeError, match=spelling):
        getattr(posts, name)
    with pytest.raises(AttributeError, match="no attribute 'colect'"):
        posts.colect()


def test_a_join_after_a_bar_shows_how_to_give_both_datasets(posts):
    for mistake in lambda: posts | Join("Id"), lambda: posts | Join(posts, "Id"):
        with pytest.raises(TypeError, match=r"Join\(.*\)\(left, right\)"):
            mistake()
