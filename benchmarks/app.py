"""Times the app's panes at 200×60: the processor time from a key to the frame that answers it, ready to send."""

import asyncio
import os
import statistics
import tempfile
import time
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command does, before NumPy loads

from textual import events
from threadpoolctl import threadpool_limits

from benchmarks.corpora import posts, write_records
from benchmarks.harness import Row, alphacut, duration, main
from repository.documents import Document
from repository.queries import EVERYTHING
from search.options import Options
from search.query.parser import parse
from search.query.result_set import results_of_documents
from tui.app.app import Alphacut
from tui.app.messages import Focus, Message, SelectNode, UseResults, UseTarget
from tui.app.state.library import Target
from tui.commands.main import tune_process
from tui.settings import Settings

FRAME, LIST, GROUPS = 0.033, 0.1, 0.25  # seconds
QUERIES = {
    "a rare word": ("saxophone", "walrus", "cinnamon", "lantern", "pelican"),
    "a common word": ("window", "government", "people", "space", "think"),
    "two words": ("space shuttle", "gun control", "hard drive", "hockey season", "public key"),
    "a question": (
        "why does my car stall when it is cold",
        "what is the best way to learn about god",
        "how do I convert an image to another format",
        "is there a cure for migraine",
        "who will win the cup this year",
    ),
}
_TYPED_ON = 11  # times the posts
POSTS = Target("collection", "default")


class Timed(Alphacut):
    """Has no terminal, but does the work of turning each frame into escape sequences."""

    clock: Callable[[], float] = time.process_time
    awaited: Sequence[tuple[Callable[[], bool], asyncio.Future[float]]] = ()
    """Each condition, with the time of the first whole frame in which it holds."""

    def _display(self, screen: Any, renderable: Any) -> None:
        if renderable is not None:
            renderable.render_segments(self.console)
            is_whole = not any(pane._is_due or pane._repaint_required for pane in self.explorer.panels.showing)
            for holds, answered in self.awaited:
                if not answered.done() and is_whole and holds():
                    answered.set_result(self.clock())

    async def settle(self) -> None:
        await asyncio.sleep(0.05)
        while self.state.jobs.running:
            await asyncio.sleep(0.01)
        await asyncio.sleep(0.25)  # the sphere may still be turning

    async def answers(self, key: str, *shown: Callable[["Timed"], object]) -> list[float]:
        """For each of `shown`, the time until a frame is made in which what it gives has changed."""
        loop = asyncio.get_running_loop()
        self.awaited = [(partial(self._differs, each, each(self)), loop.create_future()) for each in shown]
        start = self.clock()
        self.post_message(events.Key(key, key if len(key) == 1 else None))
        ends = await asyncio.wait_for(asyncio.gather(*(answered for _, answered in self.awaited)), 60)
        await self.settle()
        return [end - start for end in ends]

    def _differs(self, shown: Callable[["Timed"], object], before: object) -> bool:
        return shown(self) != before

    async def row(
        self, work: str, keys: Sequence[str], shown: Callable[["Timed"], object], limit_seconds: float = 0
    ) -> Row:
        times = [seconds for key in keys for seconds in await self.answers(key, shown)]
        return summary(work, times, limit_seconds)


def summary(work: str, times: list[float], limit_seconds: float) -> Row:
    median, worst = statistics.median(times), f"slowest {duration(max(times))}"
    target = (f"≤ {duration(limit_seconds)}", median <= limit_seconds) if limit_seconds else ()
    return Row(work, duration(median), "", worst, *target)


@asynccontextmanager
async def opened(target: Target, limit: int | None, first: Message) -> AsyncIterator[Timed]:
    app = Timed(target, Options(), limit, Settings(), first)
    async with app.run_test(size=(200, 60)):
        await app.settle()
        yield app


async def panes(limit: int) -> list[Row]:
    async with opened(POSTS, limit, UseTarget(POSTS, "people OR time" if limit else "")) as app:
        panels, view, limit_seconds = app.explorer.panels, app.state.view, FRAME if limit == 1000 else 0
        of = f", {len(view.results):,} documents"
        steps = min(5, sum(alpha < (view.alpha or 0) for alpha, _ in view.exploration.steps) - 1)
        cuts = ["left_square_bracket"] * steps + ["right_square_bracket"] * steps
        app.explorer.post(Focus("groups"))
        rows = [await app.row(f"Selecting a group{of}", ["down"] * 5, lambda _: view.node, FRAME)]
        rows.append(await app.row(f"A change of α{of}", cuts, lambda _: view.cut, limit_seconds))
        rows.append(await app.row(f"Splitting a group{of}", ["right"], lambda _: view.cut))
        for name, pane, shown, target in (
            ("The next document", panels.documents, lambda _: view.document, FRAME),
            ("A frame of the sphere", panels.sphere, lambda _: panels.sphere.camera, limit_seconds),
        ):
            app.explorer.post(SelectNode(view.cut.nodes["all"]))
            app.explorer.post(Focus(pane.SLOT))
            await app.settle()
            rows.append(await app.row(name + of, ["down" if pane is panels.documents else "left"] * 7, shown, target))
        app.explorer.action_do("full_screen")
        await app.settle()
        rows.append(
            await app.row(f"The same, full screen{of}", ["left"] * 7, lambda _: panels.sphere.camera, limit_seconds)
        )
        return rows


async def typing() -> list[Row]:
    """Wall time, since the app waits for a pause: from the last key of a query to its list, and to its groups."""
    async with opened(POSTS, None, UseTarget(POSTS, "start")) as app:
        app.clock, state, box = time.perf_counter, app.state, app.explorer.box
        app.explorer.post(Focus("query"))
        rows, size = [], state.library.collection(POSTS).count(EVERYTHING)
        for kind, queries in QUERIES.items():
            to_list, to_groups = [], []
            for query in queries:
                box.value = query[:-1]
                await app.settle()
                box.cursor_position = len(query)

                def is_listed(_: Timed, query: str = query) -> bool:
                    return state.view.request.query == query

                listed, grouped = await app.answers(
                    query[-1], is_listed, lambda _: is_listed(app) and state.view.exploration.groups != ()
                )
                to_list.append(listed)
                to_groups.append(grouped)
            rows.append(summary(f"From the last key to the list, {size:,} posts: {kind}", to_list, LIST))
            rows.append(summary(f"From the last key to the groups, {size:,} posts: {kind}", to_groups, GROUPS))
        return rows


async def previews(data: Path) -> list[Row]:
    text = "\n".join(post["text"] for post in posts(data))
    documents = [Document(str(size), "", text[:size]) for size in (1000, 100_000, 10_000_000)]
    results = results_of_documents(documents, "orbit", parse("orbit"))
    async with opened(Target("file", ""), 0, UseResults(results)) as app:
        preview = app.explorer.panels.preview
        app.explorer.post(Focus("documents"))
        await app.settle()
        rows = [await app.row("Previewing 100 kB", ["down"], lambda _: len(preview.text.text) > 50_000)]
        rows.append(await app.row("Previewing 10 MB", ["down"], lambda _: len(preview.text.text) > 5_000_000))
        return [*rows, await app.row("The next hit in 10 MB", ["n"] * 7, lambda _: preview.hit)]


def measure(data: Path) -> Iterator[Row]:
    tune_process()
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):  # NumPy is loaded already
        os.environ["ALPHACUT_HOME"] = folder
        alphacut(Path(folder), "add", write_records(data, Path(folder, "posts.jsonl")))
        for limit in (1000, 5000, 0):
            yield from asyncio.run(panes(limit))
        yield from asyncio.run(previews(data))
        os.environ["ALPHACUT_HOME"] = str(large := Path(folder, "large"))
        alphacut(large, "add", write_records(data, Path(folder, "posts.jsonl"), _TYPED_ON))
        yield from asyncio.run(typing())


if __name__ == "__main__":
    main(measure)
