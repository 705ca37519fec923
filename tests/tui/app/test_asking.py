import asyncio
import json
import shutil
import threading

import pytest

from repository import upkeep
from repository.progress import SILENT
from search.exploration import explore
from tests.repository.filling import put
from tests.web_server import Answer, Server, page
from tui.app.control import grouper
from tui.app.messages import Reopen
from tui.app.state.jobs import Jobs


async def test_results_come_while_typing_with_the_last_word_as_a_prefix(using):
    async with using("", limit=20) as user:
        await user.pilot.press(*"cinna")
        await user.wait()
        assert user.ids and all(name.startswith("metal") for name in user.ids)
        assert user.box.has_focus
        await user.press("enter", "X")
        assert "No document matches cinna" in user.text(user.panels.documents)


async def test_no_match_one_match_and_a_malformed_query_are_explained(using):
    async with using("dinghy") as user:
        assert "1 document ·" in user.text() and "Odd one" in user.text(user.panels.preview)
        await user.press("slash")
        await user.fill("date:someday")
        assert "someday" in user.state.problem and user.state.problem in user.text()
        await user.press("slash")
        await user.fill("xylophone")
        assert "No document matches" in user.text() and "someday" not in user.text()


async def test_a_correction_is_said_and_partial_matches_show_what_they_lack_until_search_is_exact(using):
    async with using("telescpoe") as user:
        assert user.view.results.corrected == "telescope" and "telescope" in user.text().split("\n")[2]
        await user.press("slash")
        await user.fill("dinghy propeller telescope")
        assert "lacks telescope" in user.text(user.panels.documents) and "partial match" in user.text()
        await user.press("X")
        assert not user.ids and "exact" in user.text().split("\n")[0]


async def test_the_list_shows_before_the_groups_are_made(using, monkeypatch):
    listed = threading.Event()
    async with using() as user:
        monkeypatch.setattr(grouper, "explore", lambda *arguments: listed.wait(60) and explore(*arguments))
        await user.pilot.press("slash", *"queen", "enter", "3")
        async with asyncio.timeout(60):
            while user.view.request.typing or "The metal" in user.text() or user.view.request.query != "queen":
                await user.pilot.pause(0.01)
        await user.pilot.press("down")
        await user.app.typeahead.join()
        assert "The singer" in user.text(user.panels.documents) and not user.tops
        listed.set()
        await user.wait()
        assert user.tops and user.view.document == 1


async def test_an_empty_collection_is_explained(using):
    put([], "empty")
    async with using("", collection="empty") as user:
        assert "The collection empty is empty" in user.text()


async def test_an_empty_query_groups_everything_and_a_key_takes_in_more(using):
    async with using("") as user:
        assert len(user.ids) == 149 and len(user.tops) >= 4
        summary = user.text(user.panels.summary)
        assert user.panels.preview not in user.panels.showing and user.tops[0].about in summary
        await user.click(user.tops[1].label, user.panels.summary)
        assert user.view.node is user.tops[1] and user.panels.preview in user.panels.showing
    async with using(limit=30) as user:
        assert "30 of 149" in user.text()
        await user.press("L")
        assert "120 of 149" in user.text()


async def test_history_outlasts_the_app(using):
    async with using("orbit") as user:
        for query in ("queen", "temple"):
            await user.press("slash")
            await user.fill(query)
    async with using("orbit") as user:
        await user.press("slash", "up", "up")
        assert user.box.value == "queen" and "singer-0" in user.ids
        await user.press("down", "down")
        assert user.box.value == "orbit"


async def test_stale_work_is_stopped_and_never_delivered():
    jobs, delivered, started, ended = Jobs(print, print, print), [], threading.Event(), threading.Event()

    def endless(progress):
        started.set()
        try:
            while True:
                progress.step("", 0, None)
        finally:
            ended.set()

    jobs.start("lane", endless, delivered.append)
    assert started.wait(30)
    jobs.start("lane", lambda _: "fresh", delivered.append)
    jobs.start("other", lambda _: 1 / 0, failed=delivered.append)
    while jobs.running:
        await asyncio.sleep(0.001)
    assert ended.wait(30)
    assert sorted(delivered) == ["Unexpected ZeroDivisionError: division by zero", "fresh"]


async def test_adding_updating_and_switching_collections(using, tmp_path):
    (tmp_path / "fern.txt").write_text("Ferns grow in the shade.")
    async with using() as user:
        await user.press("a")
        await user.fill(str(tmp_path / "nowhere"))
        assert "no file or folder" in user.complaints.pop()
        await user.press("a")
        await user.fill(str(tmp_path))
        await user.fill("plants")
        await user.check_collection()
        assert len(user.ids) == 1 and "plants ▾" in user.text() and "updated just now" in user.text()
        (tmp_path / "moss.txt").write_text("Moss grows on stones.")
        await user.press("escape", "U")
        assert len(user.ids) == 2
        await user.press("escape", "c", "up", "enter")
        assert len(user.ids) == 149


async def test_a_web_engine_is_asked_only_on_enter_and_its_pages_are_previewed(using, monkeypatch):
    hits = [{"title": f"Page {n}", "snippet": f"mercury {('orbit sun', 'toxic metal')[n % 2]} {n}"} for n in range(8)]
    pages = {"/w/api.php": Answer(json.dumps({"query": {"search": hits}}), type="application/json")}
    with Server(pages | {"/wiki/Page_0": page("The whole page about mercury.")}) as server:
        monkeypatch.setenv("ALPHACUT_WIKIPEDIA_URL", server.url)
        async with using() as user:
            await user.press("c", "down", "enter", *"mercury")
            assert "web: wikipedia" in user.text() and not user.ids and not server.requests
            await user.press("enter")
            assert len(user.ids) == 8 and server.requests[0].parameters["srsearch"] == "mercury"
            assert "The whole page about mercury." in user.text(user.panels.preview)
            await user.press("3", "down")
            assert "Cannot show" in user.text(user.panels.preview) and "toxic metal" in user.text(user.panels.preview)
            await user.press("S", "enter", "K")
            await user.fill("kept")
            assert upkeep.status("kept").documents >= 1
    async with using(first=Reopen("mercury")) as user:  # the engine is gone by now
        assert len(user.ids) == 8 and user.selected.endswith("Page_1")


async def test_a_collection_that_changes_under_the_app_does_no_harm(using, add_files):
    folder = add_files({f"{n}.txt": f"fern number{n} shade" for n in range(4)})
    async with using("fern", collection="files") as user:
        upkeep.remove("files", str(folder), SILENT)
        await user.press("3", "down", "down", "slash", "enter")
        assert "is empty" in user.text()


async def test_a_changed_collection_is_offered_for_a_refresh_that_keeps_the_selection(using, add_files):
    add_files({f"{n}.txt": f"fern number{n} shade" for n in range(4)})
    async with using("fern", collection="files") as user:
        await user.press("3", "down", "down")
        selected = user.selected
        await user.check_collection()
        assert "refreshes" not in user.text()
        add_files({"new.txt": "fern fern fern"})
        await user.check_collection()
        assert len(user.ids) == 4
        await user.click("refreshes")
        assert len(user.ids) == 5 and user.selected == selected and "refreshes" not in user.text()


@pytest.mark.parametrize("made_again", [True, False])
@pytest.mark.parametrize("noticed_by", ["the clock", "a key"])
async def test_nothing_of_a_deleted_collection_stays(using, add_files, alphacut, made_again, noticed_by):
    folder = add_files({f"{n}.txt": f"fern secret{n} shade" for n in range(4)})
    async with using("fern", collection="files") as user:
        alphacut("delete", "files", "--yes")
        if made_again:
            shutil.rmtree(folder)
            add_files({"new.txt": "fern of the new kind"})
        await (user.check_collection() if noticed_by == "the clock" else user.press("3", "down"))
        assert "secret" not in user.text() and "deleted" in user.told[0]
        assert ("of the new kind" if made_again else "no collection named files") in user.text()
