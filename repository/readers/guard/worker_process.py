"""The inside of a worker process: takes jobs from stdin, and answers on stdout."""

import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum, auto
from queue import SimpleQueue
from typing import Any, BinaryIO

from repository.errors import UnreadableError

_REASON_CHARACTERS = 200
_ALIVE_SECONDS = 1
_answers: BinaryIO | None = None
_last_sent = 0.0
_lock = threading.Lock()


class Message(IntEnum):
    RESULT = auto()
    ALIVE = auto()
    ERROR = auto()
    DONE = auto()


def serve() -> None:
    global _answers
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a parser prints must not mix with the answers
    jobs: SimpleQueue[tuple[Callable[..., Iterator[Any]], tuple[Any, ...]]] = SimpleQueue()

    def listen() -> None:
        try:
            while True:
                jobs.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)  # the command has ended or was killed

    threading.Thread(target=listen, daemon=True).start()
    _answers.write(b".")
    _answers.flush()
    while True:
        work, arguments = jobs.get()
        try:
            for result in work(*arguments):
                _send(Message.RESULT, result)
                del result
        except Exception as error:
            _send(Message.ERROR, error)
        else:
            _send(Message.DONE, None)


def keep_alive() -> None:
    """Restarts the time limit of a long job that is making progress. Outside a worker it does nothing."""
    if time.monotonic() > _last_sent + _ALIVE_SECONDS:
        _send(Message.ALIVE, None)


def read_each(read: Callable[[Any], Any], inputs: Iterable[Any]) -> Iterator[Any]:
    for each in inputs:
        try:
            yield read(each)
        except Exception as error:
            yield as_unreadable(error)


def as_unreadable(error: Exception) -> UnreadableError:
    """A parser may raise anything at a damaged file."""
    return error if isinstance(error, UnreadableError) else UnreadableError(f"damaged: {error!r}"[:_REASON_CHARACTERS])


def _send(message: Message, value: object) -> None:
    global _last_sent
    _last_sent = time.monotonic()
    if _answers:
        with _lock:
            pickle.dump((message, value), _answers, pickle.HIGHEST_PROTOCOL)
            _answers.flush()
