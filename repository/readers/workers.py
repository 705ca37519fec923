"""Runs parsers in processes of their own, where a hang, a crash or a grab for memory costs one job.

They are plain subprocesses: multiprocessing would import the user's main module again, let files in the current
folder shadow the standard library, and fail under Textual, which replaces stderr.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, Self

import psutil

from repository.errors import AlphacutError, UnreadableError

MAX_MEMORY = 660 * 2**20
"""Of all the workers of one command together."""

_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_TICK = 0.05
_RESULT, _ERROR, _DONE = range(3)
_memory_by_process: dict[int, int] = {}


class WorkerFailed(UnreadableError):
    """The process hung, crashed or took too much memory."""


class Worker:
    """One process, started on demand and again after it fails. One thread uses it, and any may close it."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._closed = False
        self._awaited: list[float] | None = None  # the seconds allowed, in a new list for each result
        self._verdict = ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
        self._discard()

    def results(self, work: Callable[..., Iterator[Any]], arguments: tuple[Any, ...], seconds: float) -> Iterator[Any]:
        """What a module's generator function yields, or raises. Each result may take `seconds`."""
        finished = False
        try:
            process = self._process or self._start()
            assert process.stdin and process.stdout
            pickle.dump((work, arguments), process.stdin)
            process.stdin.flush()
            while not finished:
                self._awaited = [seconds]
                kind, value = pickle.load(process.stdout)
                self._awaited = None
                finished = kind != _RESULT
                if kind == _ERROR:
                    raise value
                if kind == _RESULT:
                    yield value
        except (EOFError, OSError, pickle.UnpicklingError):
            if finished or self._process is None:
                raise
            raise WorkerFailed(self._verdict or "its parser crashed") from None
        finally:
            if not finished:
                self._discard()

    def close(self) -> None:
        self._closed = True
        if process := self._process:
            process.kill()

    def _start(self) -> "subprocess.Popen[bytes]":
        self._verdict, self._awaited = "", None
        environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
        pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        command = [sys.executable, "-P", "-c", _START, *filter(None, sys.path)]
        self._process = process = subprocess.Popen(command, env=environment, **pipes)
        if self._closed or not (process.stdout and process.stdout.read(1)):
            raise AlphacutError("A process to read the files could not be started.")
        threading.Thread(target=self._watch, args=(process,), daemon=True).start()
        return process

    def _watch(self, process: "subprocess.Popen[bytes]") -> None:
        """Counts ticks, not the time of day, so that a laptop's sleep or Ctrl-Z is not taken for a hang."""
        waited, awaited = 0.0, None
        with suppress(psutil.Error):
            watched = psutil.Process(process.pid)
            while self._process is process:
                waited, awaited = waited + _TICK if awaited is self._awaited else 0, self._awaited
                _memory_by_process[process.pid] = own = watched.memory_info().rss
                every = list(_memory_by_process.values())
                if awaited and (waited > awaited[0] or (own == max(every) and sum(every) > MAX_MEMORY)):
                    greedy = f"its parser took more than {MAX_MEMORY >> 20} MB of memory"
                    self._verdict = (
                        f"its parser did not finish in {awaited[0]:.0f} s" if waited > awaited[0] else greedy
                    )
                    process.kill()
                    break
                time.sleep(_TICK)
        _memory_by_process.pop(process.pid, None)

    def _discard(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
            with suppress(OSError), process:
                pass


def serve() -> None:
    """The worker's side."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a parser prints must not mix with the answers
    jobs: SimpleQueue[tuple[Callable[..., Iterator[Any]], tuple[Any, ...]]] = SimpleQueue()

    def listen() -> None:
        try:
            while True:
                jobs.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)  # the command has ended or was killed

    def answer(kind: int, value: object) -> None:
        pickle.dump((kind, value), answers, pickle.HIGHEST_PROTOCOL)
        answers.flush()

    threading.Thread(target=listen, daemon=True).start()
    answers.write(b".")
    answers.flush()
    while True:
        work, arguments = jobs.get()
        try:
            for result in work(*arguments):
                answer(_RESULT, result)
                del result
        except Exception as error:
            answer(_ERROR, error)
        else:
            answer(_DONE, None)
