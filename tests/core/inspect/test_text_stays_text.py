import json
import shutil

import pytest

import mrcore as mr
from mrpatterns.summarization import Count

SCRIPT = '"><script>x=1</script>'
IMAGE = "<img src=x onerror=x=1>"
VIEWS = ["trace of a job", "trace", "preview", "fields", "plan", "run", "error and hot key"]


def views(text, folder):
    """Each view, with the text as a value, a key, a field, a step, a counter and an error."""

    class Echo(mr.Job):
        def map(self, record):
            mr.increment(text, text)
            yield record[text], [record[text]]

    class Hot(mr.Job):
        def map(self, record):
            if not failed:
                failed.append(True)
                raise ValueError(text)
            return [(text, n) for n in range(20)]

    failed = []

    path = folder / f"{IMAGE}\x1b.jsonl"
    path.write_text(json.dumps({text: text}))
    data = mr.read(path).select(text)
    shown = [
        mr.trace(Echo(), data),
        mr.trace(lambda same: same.select(text) | Count(by=text), data),
        data,
        mr.from_records([{text: text}]).filter(bool),
        data.explain(),
        mr.Engine.current().run(data | Echo()),
        mr.Engine.current().run(data | Hot()),
    ]
    return dict(zip(VIEWS, shown, strict=True))


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.mark.slow
@pytest.mark.parametrize("text", [SCRIPT, IMAGE])
def test_markup_in_records_stays_text_in_a_browser(browser, tmp_path, text):
    page, requests = browser.new_page(offline=True), []
    page.on("request", lambda request: requests.append(request.url))
    for name, view in views(text, tmp_path).items():
        page.set_content(f"<table class=mr-records><tr><td>host</table>{view._repr_html_()}")
        assert text in page.inner_text(".mr-view"), name
        found = "[typeof x, document.querySelectorAll('script, img').length]"
        assert page.evaluate(found) == ["undefined", 0], name
        assert page.evaluate("getComputedStyle(document.querySelector('td')).fontSize") == "16px"
    assert requests == []
    page.set_content(SCRIPT)
    assert page.evaluate("x") == 1, "unescaped, it would have run"


def test_control_characters_never_reach_a_terminal(tmp_path):
    for name, view in views("\x1b[2J\r\x9b\u202e", tmp_path).items():
        text = view._repr_mimebundle_()["text/plain"] if isinstance(view, mr.Dataset) else ""
        text += repr(view)
        assert r"\x1b[2J\r\x9b\u202e" in text, name
        assert text.replace("\n", "").isprintable(), name


def test_long_values_are_cut(tmp_path):
    for name, view in views("long" * 2000, tmp_path).items():
        assert "long" * 110 not in view._repr_html_(), name
