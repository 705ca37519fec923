"""Scores how well a web page's boilerplate is told from its content, beside the libraries that are installed.

The data folder holds a checkout of adbar/trafilatura, whose authors labelled the pages, as `trafilatura`.
"""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from benchmarks.harness import Row, duration, main
from repository.errors import UnreadableError
from repository.readers.charsets import decode
from repository.readers.formats import read_page


def _body(page: bytes) -> str:
    with suppress(UnreadableError):
        if document := read_page(page, "http://example.org/", "text/html").document:
            kept = list(document.text)
            for start, end, kind in document.zones:
                if kind == "boilerplate":
                    kept[start:end] = " " * (end - start)
            return "".join(kept)
    return ""


def _trafilatura(page: bytes) -> str:
    import trafilatura

    return trafilatura.extract(page, include_comments=False) or ""


def _resiliparse(page: bytes) -> str:
    from resiliparse.extract.html2text import extract_plain_text

    return extract_plain_text(decode(page, is_html=True), main_content=True)


def _scored(extract: Callable[[bytes], str], pages: list[tuple[bytes, dict[str, Any]]]) -> tuple[float, float, str]:
    """The shares of the content that is kept and of the boilerplate that is not, and all three figures in words."""
    extract(pages[0][0])
    start = time.process_time()
    bodies = [" ".join(extract(page).split()) for page, _ in pages]
    seconds = (time.process_time() - start) / len(pages)

    def share_in_body(side: str) -> float:
        wanted = ((passage, body) for (_, labels), body in zip(pages, bodies, strict=True) for passage in labels[side])
        found = [" ".join(passage.replace("\xad", "").split()) in body for passage, body in wanted]
        return sum(found) / len(found)

    kept, marked = share_in_body("with"), 1 - share_in_body("without")
    return kept, marked, f"{kept:.1%}, {marked:.1%}, {duration(seconds)}"


def measure(data: Path) -> Iterator[Row]:
    """The rules were tuned on the pages at even places in the list, so those at odd places are scored."""
    work, tests = "web pages: content kept, boilerplate marked, time a page", data / "trafilatura/tests"
    if not tests.exists():
        yield Row(work, "not run: no `trafilatura` in the data folder")
        return
    labelled = list(json.loads((tests / "evaldata.json").read_bytes()).values())[1::2]
    paths = ([tests / folder / labels["file"] for folder in ("eval", "cache")] for labels in labelled)
    found = ((next(filter(Path.exists, each), None), labels) for each, labels in zip(paths, labelled, strict=True))
    pages = [(path.read_bytes(), labels) for path, labels in found if path]
    kept, marked, ours = _scored(_body, pages)
    peers = {"trafilatura": _trafilatura, "resiliparse": _resiliparse}
    theirs = "; ".join(f"{name} {_scored(extract, pages)[2]}" for name, extract in peers.items() if find_spec(name))
    yield Row(work, ours, theirs, f"{len(pages)} pages", "≥ 95%, ≥ 80%", kept >= 0.95 and marked >= 0.8)


if __name__ == "__main__":
    main(measure)
