"""Spaces out the requests to one service."""

import math
import time
from collections import deque

from repository.progress import Progress

MINUTE = 60.0
_NOTICEABLE_SECONDS = 4
_TICK_SECONDS = 0.25


class Pace:
    """Remembers a service's latest requests. It is not safe to share between threads without a lock."""

    def __init__(self) -> None:
        self._answered: deque[float] = deque()
        self._ready = 0.0

    def record(self, pause: float) -> None:
        """Notes that a request has just been answered, and that the next must wait `pause` seconds."""
        now = time.monotonic()
        self._answered.append(now)
        while self._answered[0] < now - MINUTE:
            self._answered.popleft()
        self._ready = now + pause

    def wait(self, per_minute: int | None, reason: str, progress: Progress) -> None:
        """Sleeps until the next request is allowed. A long wait is explained, and `progress` can cancel it."""
        ready = self._ready
        if per_minute and len(self._answered) >= per_minute:
            ready = max(ready, self._answered[-per_minute] + MINUTE)
        seconds = math.ceil(ready - time.monotonic())
        if seconds > _NOTICEABLE_SECONDS:
            progress.say(f"Waiting {seconds} s. {reason}")
        while (left := ready - time.monotonic()) > 0:
            if seconds > _NOTICEABLE_SECONDS:
                progress.step("Waiting", seconds - int(left), seconds)
            time.sleep(min(left, _TICK_SECONDS))
