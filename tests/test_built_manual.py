"""The manual as MkDocs builds it, and as a browser shows it."""

import functools
import http.server
import shutil
import subprocess
import sys
import threading

import lxml.html
import pytest

from tests.support import ROOT

# The group has it built once.
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("manual")]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", folder]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr  # as for a link to no page or heading
    return folder


@pytest.fixture
def address(site):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=site)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def test_a_bar_in_a_table_has_no_backslash_and_divides_no_cell(site):
    cells = [
        cell.text_content()
        for page in site.rglob("*.html")
        for cell in lxml.html.parse(page).iter("td")
    ]
    assert [cell for cell in cells if "\\|" in cell] == []
    assert "&, |, ~" in cells


@pytest.fixture
def page():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium)
        yield browser.new_page(viewport={"width": 1280, "height": 900})


def search(page, address, words):
    """The links to sections that a search gives, in order."""
    page.goto(address)
    page.type(".md-search__input", words)
    page.wait_for_function(SEARCH_IS_DONE, arg=words.split()[-1].lower())
    links = page.eval_on_selector_all(".md-search-result a", "links => links.map(a => a.href)")
    return [link.rpartition("/")[2] for link in links if "#" in link]


SEARCH_IS_DONE = """word => [...document.querySelectorAll(".md-search-result mark")]
    .some(mark => mark.textContent.toLowerCase().startsWith(word))"""


def test_search_finds_a_pattern_by_the_words_that_people_use(page, address):
    entries = {
        "skewed": "joins.html#skewjoin",
        "duplicates": "filtering.html#distinct",
        "percentiles": "summarization.html#quantiles",
    }
    for words, entry in entries.items():
        assert entry in search(page, address, words)


def test_search_puts_first_the_pattern_that_is_named(page, address):
    entries = {
        "skew join": "joins.html#skewjoin",
        "skewjoin": "joins.html#skewjoin",
        "inverted index": "summarization.html#invertedindex",
        "total order sort": "organization.html#totalordersort",
    }
    assert {words: search(page, address, words)[0] for words in entries} == entries


BROKEN_NAMES = """() => [...document.querySelectorAll("article :not(pre) > code")].flatMap(code =>
    [...code.childNodes].filter(node => node.data).flatMap(node =>
        [...node.data.matchAll(/\\w+/g)].filter(word => {
            const range = new Range();
            range.setStart(node, word.index);
            range.setEnd(node, word.index + word[0].length);
            return new Set([...range.getClientRects()].map(box => box.top)).size > 1;
        }).map(word => word[0])))"""

WIDE_TABLES = """() => [...document.querySelectorAll(".md-typeset__scrollwrap")]
    .filter(table => table.scrollWidth > table.clientWidth + 1)
    .map(table => table.innerText.slice(0, 60))"""


def test_no_name_breaks_in_mid_word_and_every_table_fits_a_laptops_screen(page, address, site):
    faults = {}
    for path in site.rglob("*.html"):
        page.goto(address + path.relative_to(site).as_posix())
        if found := page.evaluate(BROKEN_NAMES) + page.evaluate(WIDE_TABLES):
            faults[path.name] = found
    assert faults == {}
