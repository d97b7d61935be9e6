import pytest

import mrcore as mr
from mrcore.formats.text.lines import EncodedSource
from mrcore.inspect import peek
from tests.core.inspect.examples import numbers_file


@pytest.fixture(autouse=True)
def engine(monkeypatch):
    monkeypatch.setattr(peek, "SECONDS", 200)  # a busy machine must not change what is shown
    with mr.Engine(backend="inline") as engine:
        yield engine


@pytest.fixture
def large(tmp_path, monkeypatch):
    """A file that counts as large, with a last line that stops whatever reads all of it."""
    monkeypatch.setattr(peek, "SMALL", 50_000)
    monkeypatch.setattr(peek, "_HEAD", 12_000)
    monkeypatch.setattr(EncodedSource, "block_size", 20_000)
    path = numbers_file(tmp_path, 50_000)
    path.write_text(path.read_text() + "1,2,3,4\n")
    return mr.read(path)
