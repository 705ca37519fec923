"""Runs slow work in threads, so that typing never waits, and drops work that has gone stale."""

import asyncio
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import copy_context
from typing import Any, TypeVar

from repository.errors import AlphacutError, CollectionGone
from repository.progress import Progress

_Result = TypeVar("_Result")


class _Cancelled(BaseException):
    """Not an Exception, so that the work's own handlers let it through, as they do Ctrl-C."""


class Job(Progress):
    """One piece of work, and how far it has got."""

    def __init__(self, title: str, tell: Callable[[str], None]) -> None:
        self.title, self.started = title, time.monotonic()
        self.state: tuple[str, int, int | None] = title, 0, None
        self.cancelled = threading.Event()
        self._tell = tell

    def step(self, task: str, done: int, total: int | None) -> None:
        if self.cancelled.is_set():
            raise _Cancelled
        self.state = task, done, total

    def say(self, message: str) -> None:
        self._tell(message)


class Jobs:
    """Each named lane holds one job: a new one cancels the last, whose result is then never delivered.

    The threads are daemons, unlike Textual's workers, so quitting does not wait for a slow server or a large search.
    """

    def __init__(
        self, tell: Callable[[str], None], complain: Callable[[str], None], gone: Callable[[str], None]
    ) -> None:
        """`gone` is called in place of a job's own handler when its collection has been deleted."""
        self.running: dict[str, Job] = {}
        self.tell, self.complain, self._gone = tell, complain, gone

    def start(
        self,
        lane: str,
        work: Callable[[Progress], _Result],
        done: Callable[[_Result], object] | None = None,
        *,
        failed: Callable[[str], object] | None = None,
        title: str = "",
        delay: float = 0,
    ) -> None:
        """`done` or `failed` is called in the app's own thread. A job with a title shows in the status line."""
        loop, context = asyncio.get_running_loop(), copy_context()

        def send(call: Callable[..., object], *arguments: Any) -> None:
            with suppress(RuntimeError):  # the app has ended
                loop.call_soon_threadsafe(call, *arguments, context=context)

        def finish(call: Callable[[Any], object] | None, value: object) -> None:
            if self.running.get(lane) is job:
                del self.running[lane]
                if call is not None:
                    with self.guarded():
                        call(value)

        def run() -> None:
            try:
                if not job.cancelled.wait(delay):
                    send(finish, done, work(job))
            except _Cancelled:
                pass
            except CollectionGone as error:
                send(finish, self._gone, str(error))
            except Exception as error:
                send(finish, failed or self.complain, _explained(error))

        self.cancel(lane)
        job = self.running[lane] = Job(title, lambda message: send(self.tell, message))
        threading.Thread(target=run, daemon=True).start()

    def cancel(self, *lanes: str) -> None:
        for lane in lanes:
            if job := self.running.pop(lane, None):
                job.cancelled.set()

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Reports an exception in the app's own thread, where it would otherwise end the app."""
        try:
            yield
        except CollectionGone as error:
            self._gone(str(error))
        except Exception as error:
            self.complain(_explained(error))


def _explained(error: Exception) -> str:
    return str(error) if isinstance(error, AlphacutError | OSError) else f"Unexpected {type(error).__name__}: {error}"
