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

QUICK = 0.008
"""The seconds that a pane waits for a job, since drawing twice takes about as long."""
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
        wait: float = 0,
    ) -> None:
        """`done` or `failed` is called in the app's own thread. A job with a title shows in the status line.

        It starts after `delay` seconds. If it ends within `wait` seconds, its result is delivered before this returns,
        and so is drawn in the same frame as its cause.
        """
        loop, context = asyncio.get_running_loop(), copy_context()
        outcome: list[tuple[Callable[[Any], object] | None, object]] = []

        def send(call: Callable[..., object], *arguments: Any) -> None:
            with suppress(RuntimeError):  # the app has ended
                loop.call_soon_threadsafe(call, *arguments, context=context)

        def finish() -> None:
            if outcome and self.running.get(lane) is job:
                del self.running[lane]
                [(call, value)] = outcome
                if call is not None:
                    with self.guarded():
                        call(value)

        def run() -> None:
            try:
                outcome.append((done, work(job)))
            except _Cancelled:
                pass
            except CollectionGone as error:
                outcome.append((self._gone, str(error)))
            except Exception as error:
                outcome.append((failed or self.complain, _explained(error)))
            send(finish)

        def begin() -> None:
            if not job.cancelled.is_set():
                thread.start()

        self.cancel(lane)
        job = self.running[lane] = Job(title, lambda message: send(self.tell, message))
        thread = threading.Thread(target=run, daemon=True)
        if delay:
            loop.call_later(delay, begin)
            return
        begin()
        if wait:
            thread.join(wait)
            if outcome and outcome[0][0] is done:  # a failure may change the state, which the caller is drawing
                finish()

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
