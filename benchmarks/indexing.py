"""Times add and update beside Recoll and stock Whoosh, and measures their memory, disk and scaling.

`--mail`, `--office` and `--pdfs` each name a folder of real files.
"""

import argparse
import csv
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil
from bs4 import BeautifulSoup
from whoosh import analysis, fields, index

from benchmarks import corpora
from benchmarks.harness import ALPHACUT, Row, duration, main, speed_ratio, time_ratio, timed

_LINUX_PAGES = Path("/usr/share/doc/linux-doc-6.1/html")
_MEGABYTE = 1e6
_MATERIAL = {
    "mail": ("mails", "*"),
    "office": ("office files", "*.doc *.docx *.xls *.xlsx *.ppt *.pptx *.odt *.ods *.odp *.rtf"),
    "pdfs": ("PDFs", "*.pdf"),
}
"""For each option that names a folder of real files: what they are, and which of them are taken."""


def run(*command: object, home: Path | None = None) -> tuple[float, float]:
    """The command's time, and the most memory that it and all its children held at once."""
    start, peak = time.perf_counter(), 0
    # With no PATH, alphacut finds no Tesseract. Recoll runs none either.
    environment = {**os.environ, "ALPHACUT_HOME": str(home), "PATH": ""} if home else None
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(list(map(str, command)), env=environment, stdout=log, stderr=log)
        watched = psutil.Process(process.pid)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in (watched, *watched.children(recursive=True))))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.01 if time.perf_counter() - start < 1 else 0.1)
        if process.returncode:
            log.seek(0)
            raise SystemExit(log.read().decode(errors="replace"))
    return time.perf_counter() - start, peak


def stock_whoosh(folder: Path, into: Path) -> None:
    into.mkdir()
    schema = fields.Schema(path=fields.ID(stored=True), text=fields.TEXT(analysis.StemmingAnalyzer()))
    with index.create_in(into, schema).writer() as writer:
        for path in filter(Path.is_file, folder.rglob("*")):
            text = path.read_text("utf-8", "replace")
            if path.suffix == ".html":
                text = BeautifulSoup(text, "html.parser").get_text(" ")
            writer.add_document(path=str(path), text=text)


def memory_row(work: str, peak: float) -> Row:
    return Row(f"{work}: memory, all processes", f"{peak / _MEGABYTE:.0f} MB", "", "", "< 1 GB", peak < 1e9)


def beside_recoll(work: str, folder: Path, scratch: Path, target: float) -> Generator[Row, None, float]:
    """Returns the time of add. `target` is the least multiple of Recoll's speed."""
    home, settings = scratch / "home", scratch / "recoll"
    seconds, peak = run(ALPHACUT, "add", folder, home=home)
    yield memory_row(f"add, {work}", peak)
    if shutil.which("recollindex"):
        settings.mkdir()
        (settings / "recoll.conf").write_text(f'topdirs = "{folder}"\nskippedPaths =\nnoaspell = 1\n')
        yield speed_ratio(f"add, {work}", seconds, "Recoll", run("recollindex", "-c", settings)[0], target)
    return seconds


def beside_peers(work: str, folder: Path, scratch: Path, target: float) -> Iterator[Row]:
    seconds = yield from beside_recoll(work, folder, scratch, target)
    if shutil.which("recollindex"):
        ours = statistics.median(run(ALPHACUT, "update", home=scratch / "home")[0] for _ in range(5))
        theirs = statistics.median(run("recollindex", "-c", scratch / "recoll")[0] for _ in range(5))
        yield time_ratio(f"update, nothing changed, {work}", ours, "Recoll", theirs, 2)
    theirs = timed(lambda: stock_whoosh(folder, scratch / "whoosh"))
    yield Row(
        f"add, {work}", duration(seconds), f"stock Whoosh {duration(theirs)}", f"{theirs / seconds:.1f}× its speed"
    )


def disk_usage(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def posts(data: Path) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = corpora.write_files(data, Path(scratch, "posts"))
        yield from beside_peers("the posts as text files", folder, Path(scratch), 3)
        ours, text = disk_usage(Path(scratch, "home")), disk_usage(folder)
        sizes = f"{ours / _MEGABYTE:.0f} MB", f"their text {text / _MEGABYTE:.0f} MB"
        yield Row("disk, the posts", *sizes, f"{ours / text:.2f}×", "≤ 2×", ours <= 2 * text)


def pages(_: Path) -> Iterator[Row]:
    """The HTML pages alone: the package also has their sources, which the tools would treat differently."""
    if not _LINUX_PAGES.exists():
        yield Row("add, the pages of linux-doc-6.1", "not run: the package is not installed")
        return
    with tempfile.TemporaryDirectory() as scratch:
        copy_files(_LINUX_PAGES, "*.html", Path(scratch, "pages"))
        yield from beside_peers("the pages of linux-doc-6.1", Path(scratch, "pages"), Path(scratch), 2.5)


def ten_times(data: Path) -> Iterator[Row]:
    def added(times: int) -> tuple[float, float]:
        with tempfile.TemporaryDirectory() as scratch:
            folder = corpora.write_files(data, Path(scratch, "posts"), times)
            return run(ALPHACUT, "add", folder, home=Path(scratch, "home"))

    (small, small_peak), (large, large_peak) = added(1), added(10)
    yield time_ratio("add, ten times the posts", large, "the posts once", small, 12)
    once, ratio = f"the posts once {small_peak / _MEGABYTE:.0f} MB", f"{large_peak / small_peak:.2f}×"
    work = "add, ten times the posts: memory, all processes"
    yield Row(work, f"{large_peak / _MEGABYTE:.0f} MB", once, ratio, "< 1 GB", large_peak < 1e9)


def one_large_file(data: Path) -> Iterator[Row]:
    """The posts in one file, beside the same posts as a file each."""
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)

        def added(path: Path) -> float:
            return run(ALPHACUT, "add", path, home=scratch / f"home of {path.name}")[0]

        as_texts = added(corpora.write_files(data, scratch / "texts"))
        as_records = added(corpora.write_records(data, scratch / "posts.jsonl"))
        yield time_ratio("add, the posts as one JSONL file", as_records, "as text files", as_texts, 1.2)
        as_rows = added(write_csv(data, scratch / "posts.csv"))
        yield time_ratio("add, the posts as one CSV file", as_rows, "as text files", as_texts, 1.2)
        write_mail(data, mailbox := scratch / "posts.mbox", messages := scratch / "messages")
        yield time_ratio("add, the posts as one mbox file", added(mailbox), "as .eml files", added(messages), 1.2)


def write_csv(data: Path, path: Path) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = csv.DictWriter(file, ("id", "title", "text"), extrasaction="ignore")
        rows.writeheader()
        rows.writerows(corpora.posts(data))
    return path


def write_mail(data: Path, mailbox: Path, folder: Path) -> None:
    """Writes the posts as messages twice: into one mailbox, and as a file each."""
    folder.mkdir()
    with mailbox.open("w", encoding="utf-8") as box:
        for number, post in enumerate(corpora.posts(data)):
            message = f"From: poster@example.org\nSubject: {' '.join(post['title'].split())}\n\n{post['text']}\n"
            (folder / f"{number}.eml").write_text(message, encoding="utf-8")
            escaped = re.sub(r"(?m)^(?=>*From )", ">", message)
            box.write(f"From poster@example.org Mon Jan  1 00:00:00 2024\n{escaped}\n")


def real_files(option: str, folder: Path | None, _: Path) -> Iterator[Row]:
    """Recoll needs its helper programs for these, or it passes over the files and seems fast."""
    what, patterns = _MATERIAL[option]
    if folder is None:
        yield Row(f"add, {what}", f"not run: give --{option} FOLDER")
        return
    with tempfile.TemporaryDirectory() as scratch:
        count = copy_files(folder, patterns, Path(scratch, "files"))
        yield from beside_recoll(f"{count:,} {what}", Path(scratch, "files"), Path(scratch), 2)
        missing = Path(scratch, "recoll", "missing")
        if missing.exists() and (helpers := missing.read_text().split()):
            yield Row(f"add, {what}: Recoll lacked helper programs", "", " ".join(helpers))


def copy_files(folder: Path, patterns: str, into: Path) -> int:
    """Copies the files that match any of the patterns, and returns how many they are."""
    files = [path for pattern in patterns.split() for path in folder.rglob(pattern) if path.is_file()]
    for file in files:
        (copy := into / file.relative_to(folder)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, copy)
    return len(files)


def measures() -> list[Callable[[Path], Iterator[Row]]]:
    """All that this module measures. It takes its own options off the command line."""
    parser = argparse.ArgumentParser(add_help=False)
    for option in _MATERIAL:
        parser.add_argument(f"--{option}", type=Path)
    folders, sys.argv[1:] = parser.parse_known_args()
    real = [partial(real_files, option, folder) for option, folder in vars(folders).items()]
    return [posts, pages, *real, one_large_file, ten_times]


if __name__ == "__main__":
    main(*measures())
