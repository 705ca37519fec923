"""Stops a worker process that takes more time or memory than its input can need."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

MAX_SECONDS = 30
"""Of processor time for one result, so that a busy machine does not make a sound file fail."""
SECONDS_PER_MB = 3
MAX_WAIT_FACTOR = 10
"""A worker that only waits, as on a network drive or for OCR, gets so many times as long."""

MAX_MEMORY = 660 * 2**20
"""Of all the workers of one command together, before the two allowances below."""
MEMORY_PER_EXTRA_WORKER = 100 * 2**20
MEMORY_PER_INPUT_BYTE = 8

_TICK = 0.05


@dataclass(eq=False)
class _Wait:
    """The wait for one result."""

    limit: float
    seconds: float = 0
    processor_seconds_at_start: float | None = None


_memory_and_input_size: dict["Watchdog", tuple[int, int]] = {}


class Watchdog:
    """Watches one process from a thread, until it is killed."""

    def __init__(self, pid: int) -> None:
        import psutil  # slow to load, so the worker starts meanwhile

        self.verdict = ""
        """Which limit the process broke."""
        self._process = psutil.Process(pid)
        self._gone = psutil.Error
        self._max_memory = psutil.virtual_memory().total // 2
        self._wait: _Wait | None = None
        self._size = 0
        self._killed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    @contextmanager
    def waiting(self, size: int, patience: float) -> Iterator[None]:
        """The limits apply while the caller waits for a result from an input of this size."""
        self._wait, self._size = _Wait(patience * (MAX_SECONDS + SECONDS_PER_MB * size / 1e6)), size
        try:
            yield
        finally:
            self._wait = None

    def kill(self) -> None:
        """Ends the process, and any program that it runs."""
        self._killed.set()
        with suppress(self._gone):
            for process in [self._process, *self._process.children(recursive=True)]:
                with suppress(self._gone):
                    process.kill()

    def _watch(self) -> None:
        with suppress(self._gone):
            while not self._killed.wait(_TICK):
                _memory_and_input_size[self] = self._process.memory_info().rss, self._size
                if (wait := self._wait) and (verdict := self._overtime(wait) or self._overdrawn()):
                    self.verdict = verdict
                    self.kill()
        _memory_and_input_size.pop(self, None)

    def _overtime(self, wait: _Wait) -> str:
        """Counts ticks, not the time of day, so that a laptop's sleep or Ctrl-Z is not taken for a hang."""
        used = sum(self._process.cpu_times()[:2])
        if wait.processor_seconds_at_start is None:
            wait.processor_seconds_at_start = used
        wait.seconds += _TICK
        if used - wait.processor_seconds_at_start > wait.limit or wait.seconds > MAX_WAIT_FACTOR * wait.limit:
            return f"its parser did not finish in {wait.limit:.0f} s"
        return ""

    def _overdrawn(self) -> str:
        """When the workers together are over the limit, the largest one goes."""
        memory, sizes = zip(*list(_memory_and_input_size.values()), strict=True)
        allowance = MEMORY_PER_EXTRA_WORKER * (len(memory) - 1) + MEMORY_PER_INPUT_BYTE * sum(sizes)
        limit = max(MAX_MEMORY, min(MAX_MEMORY + allowance, self._max_memory))
        if sum(memory) > limit and _memory_and_input_size[self][0] == max(memory):
            return f"its parser took more than {limit >> 20:,} MB of memory"
        return ""
