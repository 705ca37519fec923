"""Runs jobs on several workers at once, and gives their results to one thread."""

import threading
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from queue import Empty, Queue
from typing import Any, TypeVar

from repository.cores import core_count
from repository.readers.guard.workers import Worker

MAX_WORKERS = 4  # as many as fit in their memory, and as the one process that writes can keep up with

Job = TypeVar("Job")
Result = TypeVar("Result")

_RESULTS_AHEAD = 2
_POLL_SECONDS = 0.2
_FINISHED = object()


def worker_count() -> int:
    return min(core_count(), MAX_WORKERS)


def run_jobs(
    jobs: Iterator[Job], run: Callable[[Worker, Job], Iterator[Result]], count: int, is_huge: Callable[[Result], bool]
) -> Generator[Result | None, None, None]:
    """Yields the results as they come, and None while it waits, so that the caller can cancel.

    A worker whose result `is_huge` makes no other until the caller is done with it.
    """
    arrived: Queue[Any] = Queue(_RESULTS_AHEAD)
    lock = threading.Lock()

    def next_job() -> Job | None:
        with lock:
            return next(jobs, None)

    def serve(worker: Worker) -> None:
        try:
            with worker:
                while job := next_job():
                    for result in run(worker, job):
                        must_wait = is_huge(result)
                        arrived.put(result)
                        del result
                        if must_wait:
                            arrived.join()
            arrived.put(_FINISHED)
        except BaseException as error:
            arrived.put(error)

    workers = [Worker() for _ in range(count)]
    threads = [threading.Thread(target=serve, args=(worker,), daemon=True) for worker in workers]
    try:
        for thread in threads:
            thread.start()
        yield from _collect(arrived, count)
    finally:
        for worker in workers:
            worker.close()
        while any(thread.is_alive() for thread in threads):
            with suppress(Empty):
                arrived.get(timeout=0.01)
                arrived.task_done()


def _collect(arrived: Queue[Any], running: int) -> Iterator[Any]:
    while running:
        try:
            result = arrived.get(timeout=_POLL_SECONDS)
        except Empty:
            yield None
            continue
        try:
            if isinstance(result, BaseException):
                raise result
            if result is _FINISHED:
                running -= 1
            else:
                yield result
        finally:
            del result
            arrived.task_done()
