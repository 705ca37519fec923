"""Runs readers in worker processes, where a hang, a crash or a grab for memory costs one file or page.

`add`, `crawl`, `cluster` and the web preview all read through a `Worker`, so one set of limits holds for all.

They are plain subprocesses: multiprocessing would import the user's main module again, let files in the current
folder shadow the standard library, and fail under Textual, which replaces stderr.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import IO, Any, Self, TypeVar

from repository.errors import AlphacutError, UnreadableError
from repository.readers.guard import worker_process
from repository.readers.guard.watchdog import Watchdog
from repository.readers.guard.worker_process import Message

Input = TypeVar("Input")
Output = TypeVar("Output")

_PIPE_BYTES = 1 << 20
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {worker_process.__name__} import serve; serve()"


class WorkerFailed(UnreadableError):
    """The process hung, crashed or took too much memory."""


class Worker:
    """One process, started on demand and again after it fails. One thread uses it, and any may close it."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._watchdog: Watchdog | None = None
        self._closed = False
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
        self._discard()

    def results(
        self, work: Callable[..., Iterator[Any]], arguments: tuple[Any, ...], size: int, patience: float = 1
    ) -> Iterator[Any]:
        """Runs a module's generator function, and yields or raises what it does.

        The limits on time and memory follow from `size`, the bytes of the largest input. `patience` scales the time.
        """
        finished = False
        try:
            process = self._process or self._start()
            assert process.stdin and process.stdout and self._watchdog
            pickle.dump((work, arguments), process.stdin)
            process.stdin.flush()
            while not finished:
                with self._watchdog.waiting(size, patience):
                    message, value = pickle.load(process.stdout)
                finished = message in (Message.ERROR, Message.DONE)
                if message == Message.ERROR:
                    raise value
                if message == Message.RESULT:
                    yield value
        except (EOFError, OSError, pickle.UnpicklingError):
            if finished or self._watchdog is None:
                raise
            raise WorkerFailed(self._watchdog.verdict or "its parser crashed") from None
        finally:
            if not finished:
                self._discard()

    def read_each(
        self, read: Callable[[Input], Output], inputs: Sequence[Input], size: int
    ) -> Iterator[Output | UnreadableError]:
        """Yields what a module's function makes of each input, or why it failed. A failure costs that input alone."""
        done = 0
        while done < len(inputs):
            try:
                for output in self.results(worker_process.read_each, (read, inputs[done:]), size):
                    done += 1
                    yield output
            except WorkerFailed as error:
                done += 1
                yield error

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self._watchdog:
                self._watchdog.kill()

    def _start(self) -> "subprocess.Popen[bytes]":
        environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
        pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        command = [sys.executable, "-P", "-c", _START, *filter(None, sys.path)]
        with self._lock:
            if not self._closed:
                self._process = subprocess.Popen(command, env=environment, **pipes)
                self._watchdog = Watchdog(self._process.pid)
        if not (self._process and self._process.stdout and self._process.stdout.read(1)):
            raise AlphacutError("A process to read the files could not be started.")
        _widen(self._process.stdout)
        return self._process

    def _discard(self) -> None:
        process, self._process = self._process, None
        if process and self._watchdog:
            self._watchdog.kill()
            with suppress(OSError), process:  # closes its pipes, and waits for it
                pass


def _widen(pipe: IO[bytes]) -> None:
    """Spares a worker most of the wait for its result to be taken, where the system allows it."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
