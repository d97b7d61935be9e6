import pytest

from tests.core.storage.kills import check_kills

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("format", ["parquet", "delta"])
@pytest.mark.parametrize("mode", [{"append": True}, {"overwrite": "partitions"}], ids=str)
def test_a_killed_driver_leaves_the_old_records_or_the_new(tmp_path, format, mode):
    check_kills(tmp_path / "out", tmp_path / "checkpoints", format=format, **mode)
