"""One run of a program. One loop serves its three pipes, so a full one never blocks the rest."""

from __future__ import annotations

import contextlib
import errno
import os
import re
import selectors
import shlex
import shutil
import signal
import time
from collections.abc import Collection, Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired
from typing import Any

from mrcore.engine.attempt import current, increment
from mrcore.errors import Error, JobError
from mrcore.plan import Task

_CHUNK = 1 << 16
_LOG_BYTES = 2000
_LISTEN_SECONDS = 1.0
_REPORT = re.compile(rb"^reporter:(?:counter:(.*)|status:(.*)|.*)\n", re.MULTILINE)


@dataclass
class Child:
    role: str
    words: Sequence[str]
    folder: str
    environment: Mapping[str, str]
    task: Task
    timeout: float | None
    exit_matters: bool
    shipped: Collection[str]
    """The names of the files that were sent, which come before the PATH."""
    counts: bool
    """Whether the counters that the program reports are kept."""

    def run(self, chunks: Iterable[Any]) -> Generator[bytes, None, None]:
        """Feed the program these buffers, and yield what it writes."""
        with self._running(stdin=PIPE, stdout=PIPE, stderr=PIPE) as process:
            yield from self._serve(process.stdin, process.stdout, process.stderr, iter(chunks))
            if self._wait(process) and self.exit_matters:
                raise self._failure(ending_of(process))

    def __str__(self) -> str:
        return f"The {self.role} `{shlex.join(self.words)}`"

    @contextlib.contextmanager
    def _running(self, **streams: int) -> Iterator[Popen[bytes]]:
        """The program's process, which is killed on leaving. Its log becomes a warning."""
        self._log, self._partial, self._status = b"", b"", b""
        with _process_group() as group, self._start(group, streams) as process:
            try:
                self._progress()
                yield process
            finally:
                process.kill()
        if self._log.strip():
            self.task.warn(f"{self} wrote on standard error:\n{_text(self._log)}")

    def _start(self, group: int, streams: dict[str, Any]) -> Popen[bytes]:
        name, *arguments = self.words
        path = self.environment.get("PATH", os.defpath)
        on_path = None if "/" in name or name in self.shipped else shutil.which(name, path=path)
        program = on_path or os.path.join(self.folder, name)
        options: dict[str, Any] = streams | {
            "bufsize": 0,
            "cwd": self.folder,
            "env": self.environment,
            "process_group": group,
        }
        try:
            return Popen([program, *arguments], **options)
        except OSError as error:
            if error.errno == errno.ENOEXEC:  # a script with no #! line, which Java gives to sh
                return Popen(["/bin/sh", program, *arguments], **options)
            if not os.path.exists(program):
                cause = "it is not on the PATH, nor among the files that were sent"
            elif error.errno == errno.ENOENT:
                cause = "its #! line names no program here, or ends in a carriage return"
            else:
                cause = f"{error.strerror}. Make it executable, or send it as a file"
            raise Error(f"{self} cannot start: {cause}.") from None

    def _serve(self, input: Any, output: Any, log: Any, chunks: Iterator[Any]) -> Iterator[bytes]:
        """Write the chunks to `input`, and yield what `output` gives, until all three close."""
        os.set_blocking(input.fileno(), False)
        unsent = memoryview(b"")
        with selectors.DefaultSelector() as pipes:
            pipes.register(input, selectors.EVENT_WRITE)
            pipes.register(output, selectors.EVENT_READ)
            pipes.register(log, selectors.EVENT_READ)
            while pipes.get_map():
                for key, _ in pipes.select(self._seconds_to_wait()):
                    pipe: Any = key.fileobj
                    if pipe is input:
                        rest = self._feed(pipe, unsent, chunks)
                        unsent, is_open = rest or memoryview(b""), rest is not None
                    else:
                        data = read_some(pipe)
                        is_open = bool(data)
                        if data and pipe is log:
                            self._read_log(data)
                            continue
                        if data:
                            yield data
                    if is_open:
                        self._progress()
                    else:
                        pipes.unregister(pipe)
                        pipe.close()
        self._read_log(b"\n")

    def _feed(self, pipe: Any, unsent: memoryview, chunks: Iterator[Any]) -> memoryview | None:
        """Send what the pipe takes, and return the rest. None means that the input is over."""
        try:
            if unsent:
                return unsent[pipe.write(unsent) or 0 :]
        except ConnectionError:
            self.task.warn(f"{self} stopped reading before the end of its input.")
            for _ in chunks:  # earlier steps still count, and still check, every record
                pass
        chunk = next(chunks, None)
        self._progress()
        return None if chunk is None else memoryview(chunk)

    def _read_log(self, data: bytes) -> None:
        """Act on the reporter lines of standard error, and keep the end of the rest."""
        if b"\n" in data or b"\r" in data:
            self._progress()
        text = self._partial + data
        end = text.rfind(b"\n") + 1
        self._partial = text[end : end + _CHUNK]
        self._log = (self._log + _REPORT.sub(self._report, text[:end]))[-_LOG_BYTES:]

    def _report(self, line: re.Match[bytes]) -> bytes:
        if line[2] is not None:
            self._status = line[2]
            return b""
        if counter := re.fullmatch(r"([^,]*),([^,]*),\s*([+-]?\d{1,30})", _text(line[1] or b"")):
            if self.counts:
                increment(counter[1], counter[2], int(counter[3]))
        else:
            self.task.warn(f"{self} wrote a reporter line that means nothing: {_text(line[0])!r}")
        return b""

    def _wait(self, process: Popen[bytes]) -> int:
        while True:
            with contextlib.suppress(TimeoutExpired):
                return process.wait(self._seconds_to_wait())

    def _progress(self) -> None:
        self.task.tick()
        self._last_progress = time.monotonic()

    def _seconds_to_wait(self) -> float:
        """The seconds to wait for the next sign of progress, before looking again."""
        silent = time.monotonic() - self._last_progress
        if silent >= _LISTEN_SECONDS:
            current().listen()
        if self.timeout is None:
            return _LISTEN_SECONDS
        if (left := self.timeout - silent) <= 0:
            raise self._failure(
                f"made no progress for {self.timeout:g} s. Let it write lines on standard error, "
                "or raise mapreduce.task.timeout"
            )
        return min(left, _LISTEN_SECONDS)

    def _failure(self, cause: str) -> JobError:
        message = f"{self} {cause}."
        if self._status:
            message += f" Its last status: {_text(self._status)}"
        if log := _text((self._log + self._partial)[-_LOG_BYTES:]):
            message += f"\nIts standard error:\n{log}"
        return JobError(message)


@contextlib.contextmanager
def _process_group() -> Iterator[int]:
    """A process group for a program and its children, killed on leaving or if this process dies.

    The group's leader waits on a pipe from this process. The system closes that pipe however this
    process ends.
    """
    script = ["/bin/sh", "-c", "trap '' HUP INT TERM; read line; kill -s KILL 0"]
    with Popen(script, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, process_group=0) as leader:
        try:
            yield leader.pid
        finally:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(leader.pid, signal.SIGKILL)


def read_some(pipe: Any) -> bytes:
    """Read from a pipe or a socket that is ready. Empty once the program has closed its end."""
    try:
        return os.read(pipe.fileno(), _CHUNK)
    except ConnectionResetError:
        return b""


def ending_of(process: Popen[bytes]) -> str:
    status = process.returncode
    return f"exited with status {status}" if status >= 0 else f"got signal {-status}"


def _text(data: bytes) -> str:
    return data.decode(errors="backslashreplace").strip()
