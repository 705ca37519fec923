"""Times each kind of query beside a single word, through the command, on thirty times the posts."""

import json
import random
import statistics
import tempfile
from collections.abc import Iterator
from datetime import date, timedelta
from functools import partial
from pathlib import Path

from benchmarks.corpora import posts
from benchmarks.harness import Row, alphacut, duration, main, time_ratio, timed

TIMES = 30
WORD = "windows"
QUERIES = {
    "a phrase of common words": ['"it is not"'],
    "a phrase of the two commonest words": ['"of the"'],
    "a filter by path": ["path:posts"],
    "a filter by author": ["author:smith"],
    "a filter by date": ["year:1995"],
    "a question with many answers": ["what is the best way to learn about god"],
    "a question with few": ["why does my car engine stall when it is cold"],
    "a facet of years": [WORD, "--facet", "year"],
    "a facet of authors": [WORD, "--facet", "author"],
}
_MAX_RATIO = 1.3
_RUNS = 7
_PEOPLE, _DAYS = 20_000, 3650


def write_posts(data: Path, path: Path, times: int) -> int:
    """The posts as JSONL, each with a made-up date and author. A few people write most. Returns their number."""
    chance, first_day = random.Random(0), date(1990, 1, 1)
    names = ["".join(chance.choices("abcdefghiklmnoprstuvw", k=6)).title() for _ in range(_PEOPLE)]
    people = [f"{name} {chance.choice([*names[:99], 'Smith'])} <{name.lower()}@example.org>" for name in names]
    count = 0
    with path.open("w", encoding="utf-8") as file:
        for post in posts(data, times):
            author, day = people[int(_PEOPLE ** chance.random()) - 1], first_day + timedelta(chance.randrange(_DAYS))
            file.write(f"{json.dumps({**post, 'author': author, 'date': day.isoformat()})}\n")
            count += 1
    return count


def compared(home: Path, count: int) -> Iterator[Row]:
    """Wall time. The queries take turns, so that a drift in the machine's speed falls on all alike."""
    for shown, options in ("groups", []), ("`--list`", ["--list"]):
        runs = [partial(alphacut, home, "search", *options, *query) for query in ([WORD], *QUERIES.values())]
        rounds = [list(map(timed, runs)) for _ in range(_RUNS)]
        word, *others = map(statistics.median, zip(*rounds, strict=True))
        yield Row(f"{count:,} posts, {shown}: a word", duration(word))
        for kind, seconds in zip(QUERIES, others, strict=True):
            yield time_ratio(f"{count:,} posts, {shown}: {kind}", seconds, "a word", word, _MAX_RATIO)


def measure(data: Path) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        count = write_posts(data, home / "posts.jsonl", TIMES)
        alphacut(home, "add", home / "posts.jsonl")
        yield from compared(home, count)


if __name__ == "__main__":
    main(measure)
