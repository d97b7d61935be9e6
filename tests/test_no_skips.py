import os
import re
import subprocess
import sys

import pytest

from tests.support import ROOT

pytestmark = pytest.mark.slow

TESTS = """
import pytest
from tests.support import shared

@pytest.fixture
def browser():
    pytest.skip("no browser")

def test_fixture(browser): ...
def test_body(): pytest.skip("no Java")
@pytest.mark.skipif(True, reason="no sh")
def test_mark(): ...
def test_data(): shared("a-site")
def test_fine(): ...
"""
MODULE = 'import pytest; pytest.importorskip("not_installed")'


@pytest.mark.parametrize(
    ("options", "folder", "expected"),
    [
        ([], "absent", "1 passed, 5 skipped"),
        (["--no-skips"], "absent", "1 failed, 1 passed, 1 skipped, 3 errors"),
        (["--no-skips"], ".", "2 failed, 1 passed, 3 errors"),
    ],
)
def test_ci_refuses_each_skip_unless_all_real_data_is_absent(tmp_path, options, folder, expected):
    (tmp_path / "test_some.py").write_text(TESTS)
    (tmp_path / "test_module.py").write_text(MODULE)
    settings = {"PYTHONPATH": str(ROOT), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    environment = os.environ | settings | {"MRPATTERNS_SHARED": str(tmp_path / folder)}
    command = [sys.executable, "-m", "pytest", "-ptests.no_skips", "-q", "--tb=no", *options]
    command.append("--continue-on-collection-errors")
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert re.sub(r" in .*", "", done.stdout.splitlines()[-1]) == expected
