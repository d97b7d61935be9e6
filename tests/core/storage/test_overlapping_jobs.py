"""Whatever jobs overlap or fail, an output holds what they would have made one after another."""

import pytest

from mrcore.stores.disk import Disk
from tests.core.storage.commit_machine import check_commits

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("format", ["parquet", "delta"])
def test_on_a_disk(tmp_path, format):
    check_commits(tmp_path / "outputs", format, tmp_path)


def test_on_a_disk_that_cannot_exchange_two_folders(tmp_path, monkeypatch):
    monkeypatch.setattr(Disk, "exchange", lambda *_: False)
    check_commits(tmp_path / "outputs", "csv", tmp_path)


def test_on_a_store_with_no_conditional_write(tmp_path):
    check_commits("memory://outputs", "jsonl", tmp_path)
