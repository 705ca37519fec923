"""Reads files on all workers: many small ones to a job, and a large file of records divided among them."""

from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from repository.batching import batched_by_size
from repository.documents import Skipped
from repository.readers.guard.worker_pool import run_jobs, worker_count
from repository.readers.guard.workers import Worker, WorkerFailed
from repository.readers.raw import WHOLE, Share
from repository.readers.registry import is_divisible
from repository.sources.file_items import HUGE_CHARACTERS, Prepare, Task, batches, read_task
from repository.store.manifest import Item

_MIN_JOB_BYTES, _MAX_JOB_BYTES, _MAX_JOB_FILES = 300_000, 6_000_000, 1000
_JOBS_PER_WORKER = 3
_PATIENCE_WITH_MANY = 1 / 3  # a file that only needed longer gets its full time when it is tried alone
MIN_DIVIDED_BYTES = 2_000_000


class FileBatch(NamedTuple):
    tasks: list[Task]
    """The task that each item came from."""
    items: list[Item]
    prepared: Any = None
    """What `prepare` made of the items' documents."""


def read_files(tasks: Iterable[Task], size: float, prepare: Prepare | None) -> Generator[FileBatch, None, None]:
    """Yields every file, read or skipped. Empty batches come while it waits, so that the caller can cancel.

    `size` is that of all the files. With `prepare`, which the workers run, the parts of one file come in any order.
    """
    count, failed, shares = worker_count(), dict[str, Task](), _Shares()
    jobs = _jobs(tasks, size, count, count if prepare else 1)
    for batch in run_jobs(jobs, partial(_attempt, prepare=prepare, failed=failed), count, _is_huge):
        yield shares.joined(batch) if batch else FileBatch([], [])
    # A worker that failed had several files, or shared the memory. Now each file has all of it.
    alone = ([task._replace(share=WHOLE)] for task in failed.values())
    for batch in run_jobs(alone, partial(_attempt, prepare=prepare, failed=None), 1, _is_huge):
        yield batch or FileBatch([], [])


def _jobs(tasks: Iterable[Task], size: float, workers: int, shares: int) -> Iterator[list[Task]]:
    """Jobs get smaller as less of the `size` is left, so that the workers finish at about the same time.

    Each share of a file costs a pass over all of it, so only a file that would hold the others up is divided.
    """
    divided_bytes, left = max(MIN_DIVIDED_BYTES, size / workers / _JOBS_PER_WORKER), size

    def part_of_job(task: Task) -> float:
        job_bytes = min(_MAX_JOB_BYTES, max(_MIN_JOB_BYTES, left / workers / _JOBS_PER_WORKER))
        return 1 if task.ocr else task.size / job_bytes  # OCR is slow enough for a file to be a job

    for job in batched_by_size(tasks, part_of_job, 1, _MAX_JOB_FILES):
        left -= sum(task.size for task in job)
        if (task := job[0]).size > divided_bytes and is_divisible(task.file.path):
            ocr = task.ocr and replace(task.ocr, processes=max(1, task.ocr.processes // shares))
            yield from ([task._replace(share=Share(number, shares), ocr=ocr)] for number in range(shares))
        else:
            yield job


def _attempt(
    worker: Worker, tasks: list[Task], prepare: Prepare | None, failed: dict[str, Task] | None
) -> Iterator[FileBatch]:
    """If the worker fails, the unfinished tasks go into `failed`. Without that, this is their last attempt."""
    done, size = 0, max(task.size for task in tasks)
    patience = _PATIENCE_WITH_MANY if len(tasks) > 1 else 1
    try:
        for items, prepared in worker.results(batches, (tasks, read_task, prepare, failed is None), size, patience):
            own = tasks[done : done + len(items)]
            done += sum(not item.more for item in items)
            yield FileBatch(own, items, prepared)
    except WorkerFailed as failure:
        if failed is not None:
            failed |= {task.file.path: task for task in tasks[done:]}
        elif not done:
            path = tasks[0].file.path
            yield FileBatch(tasks, [Item(path, tasks[0].signature, skipped=[Skipped(path, str(failure))], keep=True)])


def _is_huge(batch: FileBatch) -> bool:
    return sum(len(document.text) for item in batch.items for document in item.documents) > HUGE_CHARACTERS


class _Shares:
    """Joins the items of a divided file into one series, as if one worker had read it."""

    def __init__(self) -> None:
        self._finished: Counter[str] = Counter()
        self._failed_with: dict[str, str] = {}
        self._listed: dict[str, set[Skipped]] = {}

    def joined(self, batch: FileBatch) -> FileBatch:
        if batch.tasks[0].share.workers == 1:
            return batch
        [task], [item] = batch.tasks, batch.items
        path, continued = item.location, item.location in self._listed
        listed = self._listed.setdefault(path, set())
        skipped = [skip for skip in item.skipped if skip not in listed]  # each share meets a fault of the whole file
        listed.update(skipped)
        if item.keep:
            self._failed_with[path] = item.signature
        self._finished[path] += not item.more
        more = self._finished[path] < task.share.workers
        keep, signature = path in self._failed_with, self._failed_with.get(path, item.signature)
        item = replace(item, signature=signature, skipped=skipped, keep=keep, more=more, continued=continued)
        return batch._replace(items=[item])
