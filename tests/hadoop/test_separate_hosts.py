"""Runs the tests in `separate/` inside namespaces of their own, which end with them."""

import os
import subprocess
import sys

import pytest

from tests.hadoop.separate import network
from tests.hadoop.separate.network import OUTSIDE, namespaces
from tests.support import ROOT

# No rights are needed. When the first process of these namespaces ends, so does all else in them.
UNSHARE = "unshare --user --map-root-user --net --uts --pid --fork --kill-child --mount-proc"

FILES = ["tests/hadoop/separate/on_spark.py", "tests/hadoop/separate/on_dask.py"]


@pytest.mark.timeout(1800)
def test_hosts_that_share_nothing(tmp_path):
    private, cluster = tmp_path / "private", tmp_path / "cluster"
    for folder in "tmp", "home":
        (private / folder).mkdir(parents=True)
    folders = {"TMPDIR": str(private / "tmp"), "HOME": str(private / "home")}
    tests = [sys.executable, "-m", "pytest", "-q", "--no-skips", f"--basetemp={cluster}"]
    done = subprocess.run(
        [*UNSHARE.split(), *tests, *FILES],
        cwd=ROOT,
        env=os.environ | folders | {OUTSIDE: " ".join(namespaces())},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert done.returncode == 0, done.stdout


def test_the_network_is_not_set_up_outside_such_namespaces(tmp_path, monkeypatch):
    """Here, nothing that would change it is really run."""
    monkeypatch.setattr(network, "ip", lambda *_: pytest.fail("it went on"))
    for outside in "", " ".join(namespaces()):
        monkeypatch.setenv(OUTSIDE, outside)
        with pytest.raises(AssertionError, match="of their own"), network.three_machines(tmp_path):
            pass
