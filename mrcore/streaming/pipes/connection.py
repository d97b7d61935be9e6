"""One run of a Pipes program: it connects to a loopback socket, and both sides authenticate."""

from __future__ import annotations

import contextlib
import hmac
import secrets
import selectors
import socket
import tempfile
import time
from collections.abc import Generator, Iterable, Iterator
from subprocess import DEVNULL, PIPE, STDOUT, Popen
from typing import Any

from mrcore.engine.attempt import current, increment
from mrcore.formats.files.splits import BATCH_BYTES
from mrcore.streaming.child_process import Child, ending_of, read_some
from mrcore.streaming.pipes.protocol import (
    AUTHENTICATED,
    Down,
    Emitted,
    Nonsense,
    Uplink,
    digest,
    encode,
)

_SECONDS_TO_EXIT = 1.0
"""How long a program may go on after it has said that its task is done."""


def _variables(port: int, secret_file: str) -> dict[str, str]:
    """Where to connect, under the names that each release of Hadoop's library looks for."""
    dotted = {
        "hadoop.pipes.command.port": str(port),
        "mapreduce.pipes.command.port": str(port),
        "hadoop.pipes.shared.secret.location": secret_file,
    }
    return dotted | {name.replace(".", "_"): value for name, value in dotted.items()}


class PipesChild(Child):
    """Standard output and standard error are both the program's log."""

    def emitted(self, commands: Iterable[Any], reducers: int) -> Generator[Emitted, None, None]:
        """Send the program these buffers of commands, and yield the pairs that it emits."""
        secret = secrets.token_hex(20).encode()
        with contextlib.ExitStack() as stack:
            self._listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
            self._listener.setblocking(False)
            self._is_connected = False
            file = stack.enter_context(tempfile.NamedTemporaryFile(dir=current().spill_folder()))
            file.write(secret)  # only this user may read the file
            file.flush()
            port = self._listener.getsockname()[1]
            self.environment = {**self.environment, **_variables(port, file.name)}
            process = stack.enter_context(self._running(stdin=DEVNULL, stdout=PIPE, stderr=STDOUT))
            self._await(self._listener, process, "before it connected, as runTask does")
            with self._listener.accept()[0] as connection:
                self._is_connected = True
                self._authenticate(connection, process, secret)
                yield from self._exchange(connection, process, commands, Uplink(reducers))
            self._read_last_of_log(process)

    def _authenticate(self, connection: socket.socket, process: Any, secret: bytes) -> None:
        """Any local process can connect, so no record is sent until this has succeeded."""
        challenge = secrets.token_hex(16).encode()
        proof = digest(secret, challenge)
        wanted, answer = encode(AUTHENTICATED, digest(secret, proof)), b""
        with contextlib.suppress(ConnectionError):
            connection.sendall(encode(Down.AUTHENTICATE, proof, challenge))
            # The first two bytes are the code and the length. If they are wrong, wait no longer.
            while len(answer) < len(wanted) and wanted.startswith(answer[:2]):
                self._await(connection, process, "before it authenticated")
                if not (more := connection.recv(len(wanted) - len(answer))):
                    break
                answer += more
        if not hmac.compare_digest(answer, wanted):
            self._read_last_of_log(process)
            raise self._failure(
                "failed to authenticate. It must answer the challenge with the secret in the file "
                "that hadoop_pipes_shared_secret_location names"
            )

    def _await(self, wanted: socket.socket, process: Any, when: str) -> None:
        """Read the log until the socket is ready. `when` describes an exit that comes first."""
        with selectors.DefaultSelector() as pipes:
            pipes.register(wanted, selectors.EVENT_READ)
            pipes.register(process.stdout, selectors.EVENT_READ)
            while True:
                has_ended = process.poll() is not None
                ready = [key.fileobj for key, _ in pipes.select(min(self._seconds_to_wait(), 0.05))]
                if wanted in ready:
                    return
                if ready and (text := read_some(process.stdout)):
                    self._read_log(text)
                elif has_ended:
                    raise self._failure(f"{ending_of(process)} {when}")
                elif ready:
                    pipes.unregister(process.stdout)

    def _exchange(
        self, connection: socket.socket, process: Any, commands: Iterable[Any], uplink: Uplink
    ) -> Iterator[Emitted]:
        """The exit status does not matter: `return runTask(...)` exits with 1 after a success."""
        all_is_sent = False

        def with_close() -> Iterator[Any]:
            nonlocal all_is_sent
            yield from commands
            all_is_sent = True
            yield encode(Down.CLOSE)

        with connection.dup() as duplicate, duplicate.makefile("wb", 0) as downlink:
            for chunk in self._serve(downlink, connection, process.stdout, with_close()):
                try:
                    uplink.feed(chunk)
                except Nonsense as error:
                    raise self._failure(f"sent {error}") from None
                self._status = uplink.status
                if uplink.is_done:
                    break
                if uplink.size >= BATCH_BYTES:
                    yield uplink.take()
        if not uplink.is_done:
            self._wait(process)
            raise self._failure(f"{ending_of(process)} before its task was done")
        if not all_is_sent:
            raise self._failure("said that it was done before the end of its input")
        if self.counts:
            for (group, name), amount in uplink.counters.items():
                increment(group, name, amount)
        yield uplink.take()

    def _read_last_of_log(self, process: Popen[bytes]) -> None:
        log: Any = process.stdout
        if log.closed:
            return
        deadline = time.monotonic() + _SECONDS_TO_EXIT
        with selectors.DefaultSelector() as pipes:
            pipes.register(log, selectors.EVENT_READ)
            while (left := deadline - time.monotonic()) > 0 and pipes.select(left):
                if not (text := read_some(log)):
                    break
                self._read_log(text)
        self._read_log(b"\n")

    def _seconds_to_wait(self) -> float:
        """Hadoop's library connects again every five seconds, and exits if nobody answers.

        A thread of its own does that, even while the mapper hangs, so it is not progress.
        """
        if self._is_connected:
            with contextlib.suppress(BlockingIOError, ConnectionError):
                self._listener.accept()[0].close()
        return super()._seconds_to_wait()
