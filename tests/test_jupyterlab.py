"""What a student sees in real JupyterLab, through a browser."""

import contextlib
import json
import os
import re
import secrets
import shutil
import subprocess
import sys

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

import mrcore as mr
from mrpatterns.joins import ReduceSideJoin
from mrpatterns.summarization import Summarize, Variance
from tests.clusters.servers import wait_until
from tests.core.inspect.examples import Words, lines
from tests.support import ROOT

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("jupyterlab")]

SLOW = """\
import os, time
import mrcore as mr

class Slow(mr.Job):
    def map(self, record):
        if not os.path.exists("seen"):
            time.sleep(0.05)
        yield 0, 1

(mr.from_records([{"n": n} for n in range(4000)], splits=1) | Slow()).count()"""

BROKEN = """\
class Scores(mr.Job):
    def map(self, post):
        yield post["Id"], post["Scroe"]

(mr.from_records([{"Id": 1, "Score": 5}]) | Scores()).collect()"""

SKEWED = """\
import mrcore as mr

class Votes(mr.Job):
    def map(self, vote):
        yield vote["user"], 1
    def reduce(self, user, ones):
        yield {"user": user, "votes": sum(ones)}

votes = mr.from_records([{"user": "<b>bob</b>" if n % 4 else f"u{n}"} for n in range(400)])
with mr.Engine(2, partitions=3, faults=[mr.Fault("kill", stage=2, task=1)]) as engine:
    run = engine.run(votes | Votes())
run"""

LINES_ON_SCREEN = """\
output => {
    const text = new Range();
    text.selectNodeContents(output.querySelector("pre"));
    return new Set([...text.getClientRects()].map(box => box.top)).size;
}"""


@contextlib.contextmanager
def jupyterlab(folder, home):
    """A function that opens a notebook of the folder in a window 1280 pixels wide."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    token = secrets.token_hex(16)
    options = {
        "ServerApp.ip": "127.0.0.1",
        "ServerApp.port": 0,
        "ServerApp.root_dir": folder,
        "ServerApp.allow_root": True,
        "ServerApp.open_browser": False,
        "IdentityProvider.token": token,
        # These would ask the internet for news, updates and extensions.
        "LabApp.news_url": "",
        "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
        "LabApp.extension_manager": "readonly",
        "LanguageServerManager.autodetect": False,
    }
    places = "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"
    environment = os.environ | dict.fromkeys(places, str(home)) | {"PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-m", "jupyterlab", *(f"--{n}={v}" for n, v in options.items())]
    with subprocess.Popen(command, env=environment) as server, contextlib.ExitStack() as stack:
        stack.callback(server.terminate)
        note = home / f"jpserver-{server.pid}.json"
        wait_until(lambda: note.exists() and note.read_text().endswith("}"))
        url = json.loads(note.read_text())["url"]
        browser = stack.enter_context(sync_playwright()).chromium.launch(executable_path=chromium)

        def open_notebook(name, height=2400):
            page = browser.new_page(viewport={"width": 1280, "height": height})
            page.set_default_timeout(120_000)
            page.goto(f"{url}lab/tree/{name}?token={token}&reset")
            page.locator(".jp-Notebook .jp-Cell").first.wait_for()
            return page

        yield open_notebook


def saved_views():
    data = lines("to be", "or not to be")
    wide = mr.from_records([{"key": "long " * 9, "x": n, "y": n} for n in range(4)])
    summary = Summarize({name: Variance(name) for name in "xy"}, by="key")
    with mr.Engine(backend="inline", partitions=2):
        plan = ReduceSideJoin("line")(data, data.limit(1)).explain()
        views = [mr.trace(Words(), data), mr.trace(summary, wide), plan]
    faults = [mr.Fault("raise"), mr.Fault("lose", task=1)]
    views.append(mr.Engine(backend="inline", partitions=40, faults=faults).run(data | Words()))
    return [view._repr_html_() for view in views]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("notebooks")


@pytest.fixture(scope="module")
def views():
    return saved_views()


@pytest.fixture(scope="module")
def page(folder, views, tmp_path_factory):
    """An untrusted notebook: three cells to run, then one with saved views."""
    outputs = [nbformat.v4.new_output("display_data", {"text/html": view}) for view in views]
    cells = [*map(nbformat.v4.new_code_cell, [SLOW, BROKEN, SKEWED, ""])]
    cells[-1].outputs = outputs
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), folder / "a.ipynb")
    with jupyterlab(folder, tmp_path_factory.mktemp("home")) as open_notebook:
        yield open_notebook("a.ipynb")


def run_cell(page, number):
    page.get_by_text(re.compile(r"Python 3.* \| Idle")).wait_for()
    cell = page.locator(".jp-CodeCell").nth(number)
    cell.locator(".cm-content").click()
    page.keyboard.press("Control+Enter")
    return cell.locator(".jp-OutputArea")


def test_saved_views_keep_every_style_and_fit_in_an_untrusted_notebook(page, views):
    shown = page.locator(".jp-RenderedHTML")
    expect(shown).to_have_count(len(views), timeout=120_000)
    looks = "root => [...root.querySelectorAll('.mr-view *')].map(e => e.style.cssText)"
    as_written = f"html => ({looks})(new DOMParser().parseFromString(html, 'text/html'))"
    for number, view in enumerate(views):
        output = shown.nth(number)
        assert "jp-mod-trusted" not in output.get_attribute("class")
        assert output.evaluate(looks) == page.evaluate(as_written, view)
        assert output.locator(".mr-view").evaluate("e => e.scrollWidth <= e.clientWidth")


def test_a_slow_job_shows_a_moving_bar_and_a_failing_one_its_line(page, folder):
    output = run_cell(page, 0)
    line = re.compile(r"stage 1 +([·•]+) +0/1 tasks +(\d+:\d\d) +([\d,]+) record.*")
    expect(output).to_contain_text(line, timeout=120_000)
    bars, clocks, counts = set(), set(), set()
    for _ in range(60):
        found = line.search(output.inner_text())
        for seen, shown in zip((bars, clocks, counts), found.groups(), strict=True):
            seen.add(shown)
        if min(map(len, (bars, clocks, counts))) >= 3:
            break
        page.wait_for_timeout(700)
    else:
        pytest.fail(f"The progress stood still: {bars}, {clocks}, {counts}")
    assert output.evaluate(LINES_ON_SCREEN) == 2, "a line for each stage, which fits"
    (folder / "seen").touch()
    expect(output).to_have_text(re.compile(r"^\s*\[1\]:\s*4000\s*$"), timeout=120_000)

    output = run_cell(page, 1)
    expect(output).to_contain_text("Did you mean 'Score'?", timeout=120_000)
    before, _, message = output.inner_text().partition("JobError: ")
    assert 'Cell In[2], line 3, in Scores.map\n    yield post["Id"], post["Scroe"]' in message
    assert "Record: {'Id': 1, 'Score': 5}" in message
    assert ".py" not in before + message


def test_a_runs_history_shows_the_failed_attempt_and_the_hot_key(page):
    output = run_cell(page, 2)
    failure = r"Attempt 1 at task 1 of stage 2 failed after .*worker died.*Attempt 2 won\."
    expect(output.locator(".mr-mishap")).to_have_text(re.compile(failure), timeout=120_000)
    assert 'The hot key "<b>bob</b>" has 75% of its stage\'s records' in output.inner_text()
    bars = output.locator(".mr-bar")
    assert {"2.1#1 failed", "2.1#2"} <= {text.strip() for text in bars.all_inner_texts()}
    assert bars.evaluate_all("bars => bars.every(bar => bar.scrollWidth <= bar.clientWidth)")
    boxes = output.locator(".mr-view, .mr-wide")
    assert boxes.evaluate_all("boxes => boxes.every(box => box.scrollWidth <= box.clientWidth)")
