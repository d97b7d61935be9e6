"""A commit on S3 is one conditional write, made as the user asked, whose answer may be lost."""

import re

import pytest

import mrcore as mr
from mrcore.stores import objects, remote
from tests.core.storage.faulty_store import serving

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("format", ["parquet", "delta"])]

URL = "s3://data/out"
COMMIT = re.compile(r"out/(_SUCCESS|_delta_log/\d+\.json)")


@pytest.fixture
def store(monkeypatch):
    pytest.importorskip("s3fs", reason="s3fs is not installed")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setattr(objects, "_checks_conditions", {})
    with serving() as store, mr.Engine(backend="inline"):
        store.checks_conditions = True
        yield store


def append(n, format, options):
    mr.from_records([{"n": n}]).write(URL, format, append=True, storage_options=options)


def numbers(store):
    return sorted(record["n"] for record in mr.read(URL, storage_options=store.s3_options))


def at_the_next_commit(store, trouble):
    def fault(verb, key):
        if verb == "PUT" and COMMIT.fullmatch(key):
            store.fault = lambda verb, key: None
            return trouble()
        return None

    store.fault = fault


@pytest.mark.parametrize("exists", [True, False])
def test_a_commit_that_is_overtaken_at_the_server_is_made_again(store, format, exists):
    def another_job():
        with mr.Engine(backend="inline"):
            append(1, format, store.s3_options)

    if exists:
        append(0, format, store.s3_options)
    at_the_next_commit(store, another_job)
    append(2, format, store.s3_options)
    assert numbers(store) == [0, 1, 2][not exists :]
    assert not [key for _, key, _ in store.requests if ".mrcore-turns/" in key]


def test_a_server_that_ignores_conditions_gets_writers_in_turn(store, format):
    store.checks_conditions = False
    append(1, format, store.s3_options)
    assert [key for verb, key, _ in store.requests if verb == "PUT" and ".mrcore-turns/" in key]
    assert numbers(store) == [1]


@pytest.mark.parametrize("retries", [True, False])
def test_a_commit_whose_answer_is_lost_succeeds_once(store, format, retries, monkeypatch):
    append(1, format, store.s3_options)
    if not retries:
        monkeypatch.setattr(remote, "PAUSES", ())
    at_the_next_commit(store, lambda: "silence")
    append(2, format, store.s3_options)
    assert numbers(store) == [1, 2]


def test_a_refused_commit_leaves_nothing_and_claims_nothing(store, format):
    append(1, format, store.s3_options)
    before = set(store.objects)
    at_the_next_commit(store, lambda: "ExpiredToken")
    with pytest.raises(mr.Error, match="Cannot write") as refusal:
        append(2, format, store.s3_options)
    assert not hasattr(refusal.value, "__notes__") and set(store.objects) == before


def test_every_request_has_the_users_profile_payer_and_encryption(
    store, format, tmp_path, monkeypatch
):
    keys = "[team]\naws_access_key_id = DUMMYTEAM\naws_secret_access_key = dummy\n"
    (tmp_path / "keys").write_text(keys)
    monkeypatch.setenv("AWS_SHARED_CREDENTIALS_FILE", str(tmp_path / "keys"))
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "DUMMYOTHER")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "dummy")
    options = {name: v for name, v in store.s3_options.items() if name not in ("key", "secret")}
    encryption = {"ServerSideEncryption": "aws:kms", "SSEKMSKeyId": "team-key"}
    options |= {"profile": "team", "requester_pays": True, "s3_additional_kwargs": encryption}
    for n in range(11 if format == "delta" else 2):  # the last makes a checkpoint of the log
        append(n, format, options)
    assert ("out/_delta_log/_last_checkpoint" in store.objects) == (format == "delta")
    for verb, key, headers in store.requests:
        assert "Credential=DUMMYTEAM/" in headers["Authorization"], (verb, key)
        if "_delta_log/" in key or COMMIT.fullmatch(key):
            assert headers["x-amz-request-payer"] == "requester", (verb, key)
        if verb == "PUT":
            assert headers["x-amz-server-side-encryption-aws-kms-key-id"] == "team-key", key
