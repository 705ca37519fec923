"""What every benchmark shares: the data, the clocks, and the table that it prints."""

import argparse
import gzip
import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ALPHACUT = shutil.which("alphacut", path=Path(sys.executable).parent) or "alphacut"


@dataclass(frozen=True)
class Row:
    work: str
    ours: str
    peer: str = ""
    result: str = ""
    target: str = ""
    met: bool | None = None

    def __str__(self) -> str:
        verdict = {True: "met", False: "MISSED", None: ""}[self.met]
        return f"| {self.work} | {self.ours} | {self.peer} | {self.result} | {self.target} | {verdict} |"


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def time_ratio(work: str, ours: float, peer: str, theirs: float, at_most: float) -> Row:
    """A row whose target is at most so many times the peer's time."""
    ratio = ours / theirs
    result, target = f"{ratio:.2f}× its time", f"≤ {at_most:g}×"
    return Row(work, duration(ours), f"{peer} {duration(theirs)}", result, target, ratio <= at_most)


def speed_ratio(work: str, ours: float, peer: str, theirs: float, at_least: float) -> Row:
    """A row whose target is at least so many times the peer's speed."""
    ratio = theirs / ours
    result, target = f"{ratio:.1f}× its speed", f"≥ {at_least:g}×"
    return Row(work, duration(ours), f"{peer} {duration(theirs)}", result, target, ratio >= at_least)


def median_time(work: Callable[[], object], runs: int = 5, clock: Callable[[], float] = time.process_time) -> float:
    """The median of several runs, after one that warms up."""
    work()
    return statistics.median(timed(work, clock) for _ in range(runs))


def timed(work: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> float:
    start = clock()
    work()
    return clock() - start


def alphacut(home: Path, *arguments: object) -> str:
    """Runs the installed command on a data folder, and returns what it printed."""
    environment = {**os.environ, "ALPHACUT_HOME": str(home)}
    done = subprocess.run([ALPHACUT, *map(str, arguments)], env=environment, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise SystemExit(done.stderr)
    return done.stdout


def records(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def main(*features: Callable[[Path], Iterable[Row]]) -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--data", type=Path, required=True, help="the folder of public data sets")
    data = parser.parse_args().data
    print("| Work | alphacut | Peer | Result | Target | |\n|---|---|---|---|---|---|")
    for measure in features:
        for row in measure(data):
            print(row, flush=True)
