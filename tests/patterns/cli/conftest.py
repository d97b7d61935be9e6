import json
from types import SimpleNamespace

import pytest

from mrpatterns.cli import main


@pytest.fixture
def cli(capsysbinary, tmp_path, monkeypatch):
    """Runs the command in this process, in an empty folder, and checks its exit status."""
    monkeypatch.chdir(tmp_path)

    def run(*words, status=0):
        found = main([str(word) for word in words])
        data, err = capsysbinary.readouterr()
        assert found == status, err.decode()
        out = data.decode(errors="replace")
        records = lambda: [json.loads(line) for line in out.splitlines()]  # noqa: E731
        return SimpleNamespace(data=data, out=out, err=err.decode(), records=records)

    return run
