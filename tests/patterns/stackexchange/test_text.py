import pytest
from hypothesis import given
from hypothesis import strategies as st

from mrpatterns.stackexchange import us_state, wikipedia_links

WIKI = "https://en.wikipedia.org/wiki/"
PYTHON = WIKI + "Python_(programming_language)"


@pytest.mark.parametrize(
    "around",
    [
        '<p><a rel="nofollow" href="{}">en.wikipedia.org/wiki/Pyth…</a></p>',
        "<A HREF='{}'>here</A>",
        "See [this]({}).",
        '[en.wikipedia.org/wiki/Py]({} "A title"), (twice: {})',
        "(see {}.)",
        "[1]: {}\n",
        "<{}>",
        "<code>{}</code>",
        "&quot;{}&quot; and **{}**, or '{}'",
    ],
)
@pytest.mark.parametrize(
    "link",
    [
        PYTHON,
        "http://en.m.wikipedia.org/wiki/python_%28programming%20language%29#History",
        "//WWW.Wikipedia.org/wiki/Python_(programming_language)?oldid=1",
        "https://en.wikipedia.org/w/index.php?a=1&amp;title=Python_(programming_language)",
    ],
)
def test_every_variant_of_a_link_has_one_form(around, link):
    assert wikipedia_links(around.replace("{}", link)) == [PYTHON]


@pytest.mark.parametrize(
    "title", ["Washington,_D.C.", "Yahoo!", "Moore's_law", "AT&T", "C++", "Why%3F", "TCP/IP", "Ærø"]
)
def test_a_title_is_kept_whole(title):
    for text in f'<a href="{WIKI}{title.replace("&", "&amp;")}">x</a>', f"[x]({WIKI}{title})":
        assert wikipedia_links(text) == [WIKI + title]


def test_links_come_in_order_and_keep_their_language():
    text = rf"{WIKI}B, ru.m.wikipedia.org/wiki/%D1%8F,  [a]({WIKI}A_\(x\))[b]({WIKI}C) {WIKI}B"
    russian = "https://ru.wikipedia.org/wiki/Я"
    assert wikipedia_links(text) == [WIKI + "B", russian, WIKI + "A_(x)", WIKI + "C"]


@pytest.mark.parametrize(
    "text", [None, "", WIKI, "notwikipedia.org/wiki/A", "en.wikipedia.org.example.com/wiki/A"]
)
def test_what_is_no_article_is_no_link(text):
    assert wikipedia_links(text) == []


@given(st.text("aßé_()%2F3?#&;.'\\ <", max_size=12))
def test_the_one_form_does_not_change_again(title):
    for link in wikipedia_links(WIKI + title):
        assert wikipedia_links(f'<a href="{link.replace("&", "&amp;")}">x</a>') == [link]


@pytest.mark.parametrize(
    ("state", "places"),
    [
        ("OR", ["Portland, OR", "Salem OR", "oregon", "Bend, OR 97701, U.S.A.", "bend, or, usa"]),
        ("WV", ["West Virginia", "Elkins, WV, United States of America"]),
        ("MO", ["Kansas City, MO", "Kansas City, Missouri (USA)"]),
        ("DC", ["Washington, D.C.", "Washington DC"]),
        ("WA", ["Vancouver, WA", "Washington, United States", "seattle, wa"]),
        ("GA", ["Atlanta, Georgia", "Georgia, US"]),
        ("NY", ["NYC", "New York City", "NY", "Living on Long Island, New York."]),
        (None, [None, "", "in", "or", "me", "Me", "ABOUT ME", "here, or", "log in", "USA"]),
        (None, ["Tbilisi, Georgia", "Perth, WA, Australia", "Berlin, DE", "Toronto, ON, CA"]),
        (None, ["Baja California", "Pune, IN", "Indianapolis Street", "near us", "東京"]),
    ],
)
def test_a_location_names_its_state(state, places):
    assert {place: us_state(place) for place in places} == dict.fromkeys(places, state)
