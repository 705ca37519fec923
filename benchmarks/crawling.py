"""Crawls Debian's postgresql-doc-15 from a server on loopback, beside Scrapy. Each run is a whole process."""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from benchmarks.harness import Row, alphacut, main, speed_ratio, timed

SITE = Path("/usr/share/doc/postgresql-doc-15/html")
RUNS = 3

# The real crawl and its saved state, with a store that takes the documents and does nothing.
_WITHOUT_INDEX = """
import os, sys
from repository.catalog import writing
from repository.sources.crawl.crawler import crawl
from repository.sources.crawl.plan import Plan
from repository.progress import SILENT

class Nowhere:
    prepare = put = commit = lambda *_, **__: ()

os.environ["ALPHACUT_HOME"] = sys.argv[2]
with writing("default", SILENT) as writer:
    writer.store = Nowhere()
    crawl(writer, [sys.argv[1]], Plan(delay=0), SILENT)
"""
# Its defaults, less what a crawl of one local site has no use for.
_SCRAPY_SETTINGS = "ROBOTSTXT_OBEY=1 DOWNLOAD_DELAY=0 COOKIES_ENABLED=0 TELNETCONSOLE_ENABLED=0 LOG_LEVEL=ERROR"


class _Files(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_request(self, code: object = "", size: object = "") -> None:
        if code == 200:
            self.server.served.append(self.path)

    def log_error(self, *_: object) -> None:
        pass


def measure(data: Path) -> Iterator[Row]:
    scrapy = shutil.which("scrapy", path=Path(sys.executable).parent) or shutil.which("scrapy")
    if not (scrapy and SITE.exists()):
        yield Row("`crawl`", "not run: it needs Scrapy and Debian's postgresql-doc-15")
        return
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Files, directory=SITE))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    seed = f"http://127.0.0.1:{server.server_port}/index.html"

    def fetching(folder: Path) -> None:
        subprocess.run([sys.executable, "-c", _WITHOUT_INDEX, seed, folder], check=True)

    def indexing(folder: Path) -> None:
        alphacut(folder, "crawl", seed, "--delay", 0)

    def peer(folder: Path) -> None:
        spider, settings = Path(__file__).with_name("scrapy_spider.py"), (f"-s{s}" for s in _SCRAPY_SETTINGS.split())
        subprocess.run(
            [scrapy, "runspider", spider, "-a", f"seed={seed}", "-o", folder / "out.jsonl", *settings], check=True
        )

    seconds: dict[object, list[float]] = {fetching: [], indexing: [], peer: []}
    served = {}
    for _ in range(RUNS):
        for work, own in seconds.items():
            with tempfile.TemporaryDirectory() as folder:
                served[work] = server.served = []
                own.append(timed(partial(work, Path(folder))))
                if work is indexing:
                    stored = json.loads(alphacut(Path(folder), "status", "--json"))["documents"]
    server.shutdown()

    ours, whole, theirs = map(statistics.median, seconds.values())
    pages = set(served[peer])
    once = sorted(served[fetching]) == sorted(served[indexing]) == sorted(pages) and stored == len(pages)
    counts = f"{len(served[indexing]):,} fetched, {stored:,} stored"
    yield Row("`crawl`, pages of postgresql-doc-15", counts, f"Scrapy {len(pages):,}", "", "each once", once)
    yield speed_ratio("`crawl`, no delay, indexing aside", ours, "Scrapy", theirs, 2)
    yield replace(speed_ratio("`crawl`, with storing and indexing", whole, "Scrapy", theirs, 0), target="", met=None)


if __name__ == "__main__":
    main(measure)
