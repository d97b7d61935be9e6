"""Runs the tests in `separate/` inside namespaces of their own, which end with them."""

import pytest

from tests.hadoop.separate import network
from tests.hadoop.separate.network import OUTSIDE, namespaces

FILES = ["tests/hadoop/separate/on_spark.py", "tests/hadoop/separate/on_dask.py"]


@pytest.mark.timeout(1800)
def test_hosts_that_share_nothing(tmp_path):
    network.run_in_namespaces(FILES, tmp_path)


def test_the_network_is_not_set_up_outside_such_namespaces(tmp_path, monkeypatch):
    """Here, nothing that would change it is really run."""
    monkeypatch.setattr(network, "ip", lambda *_: pytest.fail("it went on"))
    for outside in "", " ".join(namespaces()):
        monkeypatch.setenv(OUTSIDE, outside)
        with pytest.raises(AssertionError, match="of their own"), network.three_machines(tmp_path):
            pass
