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

pytestmark = pytest.mark.xdist_group("manual")  # so that it is built once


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
    assert any("<a><b> or |a|b|. An empty value" in cell for cell in cells)


def test_search_finds_a_pattern_by_the_words_that_people_use(address):
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    entries = {
        "skewed": "joins.html#skewjoin",
        "duplicates": "filtering.html#distinct",
        "percentiles": "summarization.html#quantiles",
    }
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium).new_page()
        page.goto(address)
        for word, entry in entries.items():
            page.fill(".md-search__input", "")
            page.type(".md-search__input", word)
            page.wait_for_selector(f".md-search-result a[href$='{entry}']", state="attached")
