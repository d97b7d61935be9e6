"""The local backend: threads for Arrow's kernels, and processes for the user's Python."""

from __future__ import annotations

import gc
import os
import re
import signal
import sys
import threading
import time
import weakref
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from mrcore.engine.attempt import Attempt
from mrcore.engine.plan.tasks import TaskPlan
from mrcore.engine.run.backend import Backend
from mrcore.engine.run.collaborators import ErrorText
from mrcore.engine.run.task import run_task
from mrcore.engine.run.task_record import Outcome
from mrcore.errors import Error
from mrcore.workers.packing import pack, run_packed, unpack


class Local(Backend):
    """Each process is a pool of its own, so that its death costs no other attempt."""

    owns_workers = True

    def __init__(self, workers: int) -> None:
        self.workers = workers
        self._forget_workers()
        _backends.add(self)

    def _forget_workers(self) -> None:
        self._threads: ThreadPoolExecutor | None = None
        self._lock = threading.RLock()
        self._idle: list[Any] = []
        self._busy: dict[Future[Any], Any] = {}
        self._ends_at_exit = False

    def in_process(self, task: TaskPlan) -> bool:
        return not task.python

    def submit(self, task: TaskPlan, attempt: Attempt, error_text: ErrorText) -> Future[Any]:
        with self._lock:
            if not (task.python and _may_start_processes()):
                self._threads = self._threads or ThreadPoolExecutor(self.workers, "mrcore")
                if task.python:  # as in a process, the task gets a copy of the user's objects
                    return self._threads.submit(run_packed, pack(task, attempt, error_text))
                return self._threads.submit(run_task, task, attempt, error_text)
            arguments = pack(task, attempt, error_text), os.getcwd(), sys.path, dict(os.environ)
            while True:
                process = self._idle.pop() if self._idle else self._start_process()
                try:
                    future: Future[Any] = process.submit(_run_as_driver_would, *arguments)
                    break
                except RuntimeError:  # the process died while idle
                    self._end([process])
            self._busy[future] = process
            result: Future[Any] = _Relay(future)
            future.add_done_callback(lambda _: self._finished(future, result))
            return result

    def result(self, future: Future[Any], attempt: Attempt) -> Outcome | Error:
        return unpack(future.result())

    def _start_process(self) -> Any:
        from multiprocessing.util import Finalize

        import loky

        if not self._ends_at_exit:
            # Unlike `atexit`, this runs in a child of multiprocessing, before the child waits for
            # its own children, and never in a process that merely inherited the finalizer.
            Finalize(self, self._end, [self._idle], exitpriority=100)
            self._ends_at_exit = True
        # By default, NumPy's idle threads spin for a tenth of a second while the workers start.
        spin = {"OPENBLAS_THREAD_TIMEOUT": os.environ.get("OPENBLAS_THREAD_TIMEOUT", "20")}
        return loky.ProcessPoolExecutor(
            1, initializer=_become_worker, initargs=(os.getpid(),), env=spin
        )

    def _finished(self, future: Future[Any], relay: Future[Any]) -> None:
        """Free the process before telling the scheduler, or the next task would start another."""
        process = self._busy.pop(future, None)
        if error := future.exception():
            relay.set_exception(_death(error))
            return
        if process:
            self._idle.append(process)
        relay.set_result(future.result())

    def kill(self, future: Future[Any]) -> None:
        if isinstance(future, _Relay) and (process := self._busy.pop(future.inner, None)):
            self._end([process])

    def close(self) -> None:
        with self._lock:
            self._end(self._idle)
            if self._threads:
                self._threads.shutdown(wait=False)
                self._threads = None

    @staticmethod
    def _end(processes: list[Any]) -> None:
        while processes:
            processes.pop().shutdown(wait=True, kill_workers=True)


class _Relay(Future[Any]):
    def __init__(self, inner: Future[Any]) -> None:
        super().__init__()
        self.inner = inner


def _death(error: BaseException) -> BaseException:
    """Shorten loky's long message for a dead process to the exit code."""
    if not (code := re.search(r"exit codes of the workers are \{(.+?)\}", str(error))):
        return error
    return ChildProcessError(f"{code[1]}, as after a crash or a kill for want of memory")


def _may_start_processes() -> bool:
    """False in a daemon, such as a worker of `multiprocessing.Pool`."""
    import multiprocessing

    return not multiprocessing.current_process().daemon


def _after_fork() -> None:
    """A forked child has none of its parent's threads, and must not use its processes."""
    for backend in _backends:
        backend._forget_workers()


_backends: weakref.WeakSet[Local] = weakref.WeakSet()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


def _become_worker(driver: int) -> None:
    import loky.process_executor

    # loky takes a worker that has grown by 300 MB for a leak, which one full buffer would be.
    loky.process_executor._MAX_MEMORY_LEAK_SIZE = sys.maxsize
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the driver to handle
    threading.Thread(target=_die_with, args=(driver,), daemon=True).start()
    gc.freeze()
    # Records are made by the thousand. At the default of 700, each lot is scanned several times.
    gc.set_threshold(20_000)


def _die_with(driver: int) -> None:
    while _is_alive(driver):
        time.sleep(0.5)
    os._exit(1)


def _is_alive(driver: int) -> bool:
    if os.name == "posix":
        return os.getppid() == driver  # an orphan is given another parent
    import psutil

    return bool(psutil.pid_exists(driver))


def _run_as_driver_would(packed: bytes, folder: str, path: list[str], env: dict[str, str]) -> bytes:
    """A worker outlives jobs, so it takes on the driver's surroundings anew for each task."""
    os.chdir(folder)
    sys.path[:] = path
    for name in os.environ.keys() - env.keys():
        del os.environ[name]
    os.environ.update(env)
    return run_packed(packed)
