import json
from contextlib import nullcontext
from pathlib import Path

import pytest

from repository import upkeep
from repository.errors import AlphacutError
from repository.progress import SILENT
from search.options import Options
from tui.app import saved
from tui.app.messages import Reopen

RELEASE_1 = Path(__file__).with_name("release1")  # as the app of that release saved them


def write(name, text):
    saved.saved_path(name).parent.mkdir(parents=True, exist_ok=True)
    saved.saved_path(name).write_text(text)


async def test_an_exploration_reopens_as_it_was_even_after_a_rebuild(using):
    async with using(groups=(4,)) as user:
        await user.press("down", "x", "right_square_bracket", "down", "right", "down", "space", "3", "down", "1", "S")
        await user.fill("../my: thing?")
        before = user.text(user.panels.preview)
        groups = [(node.label, node.members.tolist()) for node in user.view.cut.nodes.values()]
        marked = user.view.marked
    assert saved.saved_names() == ["../my: thing?"]
    upkeep.rebuild("default", SILENT)
    async with using("orbit") as user:
        await user.press("O", "enter")
        assert [(node.label, node.members.tolist()) for node in user.view.cut.nodes.values()] == groups
        assert user.text(user.panels.preview) == before
        assert user.box.value == "mercury" and user.view.marked == marked
        await user.press("b")
        assert len(user.ids) == 149


@pytest.mark.parametrize("name", ["narrowed", "exact", "table"])
async def test_what_release_1_saved_opens_whole(using, name):
    write(name, text := (RELEASE_1 / f"{name}.json").read_text())
    record = json.loads(text)
    async with using(first=Reopen(name)) as user:
        assert user.box.value == record["query"] and user.state.exact
        for view, step in zip(user.state.trail, record["trail"], strict=True):
            assert {entry.id for entry in view.results.entries} == set(step["ids"]) and view.crumb == step["crumb"]
            assert view.results.entries[view.document].id == step["document"] and view.alpha == step["alpha"]
            assert (view.order == "relevance") == step["by_relevance"]
            assert list(view.exploration.options.ignore) == step["options"]["ignore"]
            depth = len(view.node.group.lineage) if view.node.group else 0
            assert depth == (0 if step["place"] == "all" else step["place"].count(".") + 1)
        if name == "narrowed":
            assert user.view.marked == {user.view.node.key}


async def test_documents_that_are_gone_are_counted(using):
    record = json.loads((RELEASE_1 / "exact.json").read_text())
    record["trail"][0]["ids"].append("gone")
    write("old", json.dumps(record))
    async with using(first=Reopen("old")) as user:
        assert "no longer a match: 1 document" in user.text()


@pytest.mark.parametrize(("text", "message"), [('{"format": 3}', "Upgrade"), ("{", "damaged"), ("[]", "damaged")])
def test_a_newer_or_damaged_file_is_refused_untouched(text, message):
    write("bad", text)
    with pytest.raises(AlphacutError, match=message):
        saved.load("bad")
    assert saved.saved_path("bad").read_text() == text


def without_one_key(value):
    """Each copy of a JSON value that lacks one key, with that key. Of a list, only the last item is changed."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield key, {name: each for name, each in value.items() if name != key}
            yield from ((lacked, {**value, key: changed}) for lacked, changed in without_one_key(inner))
    elif isinstance(value, list) and value:
        yield from ((lacked, [*value[:-1], changed]) for lacked, changed in without_one_key(value[-1]))


async def test_a_file_that_lacks_any_key_says_that_it_is_damaged(using):
    async with using(groups=(4,)) as user:
        await user.press("down", "x", "down", "space", "R", "A", "enter", "right", "S", "enter")
    files = [saved.saved_path("mercury"), *RELEASE_1.iterdir()]
    later_options = vars(Options()).keys() - json.loads(files[1].read_text())["trail"][0]["options"].keys()
    for file in files:
        for key, record in without_one_key(json.loads(file.read_text())):
            write("bad", json.dumps(record))
            with pytest.raises(AlphacutError, match="damaged") if key not in later_options else nullcontext():
                saved.load("bad")


async def test_a_saved_exploration_is_deleted_only_after_a_yes(using):
    async with using("dinghy") as user:
        await user.press("S", "enter", "O", "d", "enter")
        assert saved.saved_names() == ["dinghy"]
        await user.press("O", "d", "down", "enter")
        assert not saved.saved_names()


async def test_export_writes_the_present_groups_and_asks_before_replacing(using, tmp_path):
    path = tmp_path / "groups.json"
    async with using(groups=(4,)) as user:
        await user.press("left_square_bracket", "down", "right", "E")
        await user.fill(str(path))
        groups = json.loads(path.read_text())["groups"]
        assert [group["label"] for group in groups] == [node.label for node in user.tops] and groups[0]["children"]
        await user.press("E")
        await user.fill(str(path))
        assert user.app.screen is user.app.explorer and len(user.told) == 2  # an earlier export is just replaced
        path.write_text("mine")
        await user.press("E")
        await user.fill(str(path))
        await user.press("enter")
        assert path.read_text() == "mine"
        await user.press("E")
        await user.fill("groups.doc")
        assert ".html" in user.complaints.pop()
