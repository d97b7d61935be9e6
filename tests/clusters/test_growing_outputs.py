"""Appends and Delta tables on S3."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import mrcore as mr
from tests.clusters.servers import KEY, SECRET, s3_server
from tests.core.storage import kills
from tests.core.storage.commit_machine import check_commits

pytestmark = [
    pytest.mark.slow,
    pytest.mark.xdist_group("s3"),
    pytest.mark.parametrize("format", ["parquet", "delta"]),
]


@pytest.fixture(scope="module")
def remote(tmp_path_factory):
    with s3_server(tmp_path_factory.mktemp("s3")) as options:
        yield {"storage_options": options}


def test_appends_at_once_all_land_and_partitions_are_replaced(remote, format):
    path = f"s3://data/growing/{format}"

    def write(record, **options):
        with mr.Engine(backend="inline"):
            mr.from_records([record]).write(path, **options, **remote)

    def numbers():
        with mr.Engine(backend="inline"):
            return sorted(record["n"] for record in mr.read(path, **remote))

    with ThreadPoolExecutor(4) as threads:
        appends = [
            threads.submit(write, {"k": k, "n": n}, format=format, partition_by="k", append=True)
            for n, k in enumerate(["c# é", "c# é", "b", "c"])
        ]
    assert [append.exception() for append in appends] == [None] * 4
    assert numbers() == [0, 1, 2, 3]
    write({"k": "c# é", "n": 7}, overwrite="partitions")
    assert numbers() == [2, 3, 7]


def test_jobs_that_overlap_or_fail_leave_what_the_model_does(remote, format, tmp_path):
    check_commits("s3://data/machine", format, tmp_path, share=1 / 10, **remote)


def test_a_killed_driver_leaves_the_old_records_or_the_new(remote, format, tmp_path, monkeypatch):
    monkeypatch.setattr(kills, "KILLS", max(kills.KILLS // 3, 1))
    kills.check_kills(f"s3://data/killed/{format}", tmp_path, format=format, append=True, **remote)


def test_refused_credentials_are_not_shown(remote, format):
    wrong = remote["storage_options"] | {"secret": SECRET + "x"}
    with pytest.raises(mr.Error) as refusal:
        mr.from_records([{"n": 1}]).write("s3://data/x", format, append=True, storage_options=wrong)
    assert KEY not in str(refusal.value) and SECRET not in str(refusal.value)
