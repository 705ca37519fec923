"""Measures how well names fit their groups, and prints a sheet for judging the names of any collection by eye.

python -m benchmarks.names --data FOLDER
python -m benchmarks.names --sheet [-c COLLECTION] [QUERY ...]
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.embedding import document_embeddings
from benchmarks.harness import ALPHACUT, Row, alphacut, main, records
from repository.documents import Document

_TARGET = 0.67
_CHARACTERS_READ = 600  # of each document, by the model
_TITLES = 8


def measure(data: Path) -> Iterator[Row]:
    """Name fit for each labelled collection, through `add` and `search`."""
    fits = []
    for name, about in json.loads((data / "collections/queries.json").read_text()).items():
        given = records(data / "collections" / f"{name}.jsonl.gz")
        documents = {row["id"]: Document(row["id"], row["title"], row["text"][:_CHARACTERS_READ]) for row in given}
        with tempfile.TemporaryDirectory() as folder:
            path, home = Path(folder, "documents.jsonl"), Path(folder, "home")
            path.write_text("\n".join(json.dumps({key: row[key] for key in ("id", "title", "text")}) for row in given))
            alphacut(home, "add", path)
            answers = [json.loads(alphacut(home, "search", query, "--json")) for query in about["queries"]]
        fits.append(np.mean([name_fit(answer, documents) for answer in answers]))
        yield Row(f"Name fit, {name}", f"{fits[-1]:.3f}")
    yield Row("Name fit, mean", f"{np.mean(fits):.3f}", target=f"≥ {_TARGET}", met=bool(np.mean(fits) >= _TARGET))


def name_fit(answer: dict[str, Any], documents: dict[str, Document]) -> float:
    """The share of the matches for which the name closest in meaning is that of their own strongest group.

    What all the matches have in common tells no group from another, so their mean vector is taken away.
    """
    ids = [match["id"] for match in answer["documents"]]
    texts = _vectors([documents[id_] for id_ in ids])
    names = _vectors([Document(str(number), "", group["label"]) for number, group in enumerate(answer["groups"])])
    guesses = np.argmax((texts - texts.mean(axis=0)) @ names.T, axis=1)
    labels = _strongest_groups(answer)
    return float(np.mean([labels.get(id_) == guess for id_, guess in zip(ids, guesses, strict=True)]))


def reading_sheet(answer: dict[str, Any]) -> Iterator[str]:
    """Each name beside a seeded sample of its group's titles, with a box for good, vague or junk."""
    titles = {match["id"]: match["title"] for match in answer["documents"]}
    labels = _strongest_groups(answer)
    yield f"\n## {answer['query'] or 'The overview'}: {len(titles):,} documents"
    for number, group in enumerate(answer["groups"]):
        own = [titles[id_] for id_ in titles if labels.get(id_) == number]
        yield f"[ ] {group['label']} ({len(own):,})"
        yield from (f"      {title[:70]!r}" for title in random.Random(0).sample(own, min(_TITLES, len(own))))


def _strongest_groups(answer: dict[str, Any]) -> dict[str, int]:
    best: dict[str, tuple[float, int]] = {}
    for number, group in enumerate(answer["groups"]):
        for member in group["members"]:
            best[member["id"]] = max(best.get(member["id"], (0, 0)), (member["membership"], number))
    return {id_: number for id_, (_, number) in best.items()}


def _vectors(documents: list[Document]) -> np.ndarray:
    return document_embeddings(documents)


def print_sheets() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--sheet", action="store_true")
    parser.add_argument("-c", "--collection")
    parser.add_argument("queries", nargs="*", help="the overview is always printed")
    given = parser.parse_args()
    command = [ALPHACUT, "search", "--json", *(["-c", given.collection] if given.collection else [])]
    for words in ([], *([query] for query in given.queries)):
        answer = subprocess.run([*command, *words], stdout=subprocess.PIPE, check=True).stdout
        print(*reading_sheet(json.loads(answer)), sep="\n")


if __name__ == "__main__":
    print_sheets() if "--sheet" in sys.argv else main(measure)
