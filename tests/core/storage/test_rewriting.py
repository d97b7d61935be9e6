"""tests/hadoop/separate has the same with a real DataNode killed."""

import errno
import io
import itertools

import pytest

from mrcore.stores import rewriting
from mrcore.stores.rewriting import Rewriting


class Files:
    """Files whose steps, counted over all of them, fail at these numbers."""

    def __init__(self, failing, code=errno.EIO):
        self.failing, self.code = failing, code
        self.steps, self.created, self.stored = itertools.count(), 0, None

    def step(self):
        if next(self.steps) in self.failing:
            raise OSError(self.code, "refused")

    def create(self):
        self.created += 1
        return File(self, self.created)


class File(io.RawIOBase):
    def __init__(self, files, number):
        self.files, self.number, self.content = files, number, b""

    def write(self, content):
        self.content += content[:1]  # a write that fails has done part of its work
        self.files.step()
        self.content += content[1:]

    def close(self):
        if not self.closed:
            super().close()
            if self.number < self.files.created:
                raise FileNotFoundError
            self.files.step()
            self.files.stored = self.content


@pytest.fixture(autouse=True)
def three_more_tries(monkeypatch):
    monkeypatch.setattr(rewriting, "PAUSES", (0, 0, 0))


def write(files):
    with Rewriting(files.create) as file:
        for piece in b"one ", bytearray(b"two "), memoryview(b"three"):
            assert file.write(piece) == len(piece)


@pytest.mark.parametrize("in_memory", [1, 100])
def test_the_content_is_whole_whichever_steps_fail(monkeypatch, in_memory):
    monkeypatch.setattr(rewriting, "MOST_IN_MEMORY", in_memory)
    for failing in itertools.combinations(range(8), 3):
        write(files := Files(failing))
        assert files.stored == b"one two three"


@pytest.mark.parametrize(("code", "tries"), [(errno.EIO, 4), (errno.EDQUOT, 1), (errno.ENOENT, 1)])
def test_a_failure_that_lasts_is_raised(code, tries):
    with pytest.raises(OSError, match="refused"):
        write(files := Files(range(100), code))
    assert (files.created, files.stored) == (tries, None)


def test_a_file_too_large_to_keep_is_written_but_not_twice(monkeypatch):
    monkeypatch.setattr(rewriting, "MOST_KEPT", 5)
    write(files := Files([]))
    assert files.stored == b"one two three"
    with pytest.raises(OSError, match="refused"):
        write(files := Files([2]))
    assert files.created == 1
