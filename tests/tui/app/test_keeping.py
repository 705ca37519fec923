import json
from contextlib import closing

import pytest

from repository import upkeep
from repository.errors import AlphacutError
from repository.progress import SILENT
from tui.app import saved
from tui.app.sources import Library

FORMAT_1 = """{"format": 1, "source": {"kind": "collection", "name": "default"}, "query": "mercury", "limit": 2,
"typing": false, "trail": [{"crumb": "", "ids": ["god-1", "god-2", "metal-1", "metal-2", "gone"],
"options": {"method": "fcm", "alpha": null, "groups": [2], "similarity": "lexical", "weighting": "tf",
"min_documents": 2, "relation": "neighbours", "minkowski": null, "delta": null, "fuzziness": "standard",
"scale": "standard", "ignore": ["part"], "model": ""}, "alpha": null, "opened": [], "marked": [], "place": "all",
"document": "metal-2", "by_relevance": true}]}"""


def write(name, text):
    saved.saved_path(name).parent.mkdir(exist_ok=True)
    saved.saved_path(name).write_text(text)


async def test_an_exploration_reopens_as_it_was_even_after_a_rebuild(using):
    async with using(groups=(4,)) as user:
        await user.press("down", "x", "right_square_bracket", "down", "right", "down", "space", "3", "down", "1", "S")
        await user.fill("../my: thing?")
        before = user.text(user.panels.preview)
        groups = [(place.label, place.members.tolist()) for place in user.view.cut.places.values()]
        marked = user.view.marked
    assert saved.saved_names() == ["../my: thing?"]
    upkeep.rebuild("default", SILENT)
    async with using("orbit") as user:
        await user.press("O", "enter")
        assert [(place.label, place.members.tolist()) for place in user.view.cut.places.values()] == groups
        assert user.text(user.panels.preview) == before
        assert user.box.value == "mercury" and user.view.marked == marked
        await user.press("b")
        assert len(user.ids) == 149


def test_the_first_format_opens_and_tells_of_documents_that_are_gone(using):
    write("old", FORMAT_1)
    with closing(Library(SILENT)) as library:
        [view] = saved.load("old", library, SILENT).trail
    assert len(view.results) == 4 and view.results.entries[view.document].id == "metal-2"
    assert view.exploration.options.ignore == ("part",) and "1 document" in view.exploration.notes[0]


@pytest.mark.parametrize(("text", "message"), [('{"format": 2}', "Upgrade"), ("{", "damaged"), ("[]", "damaged")])
def test_a_newer_or_damaged_file_is_refused_untouched(text, message):
    write("bad", text)
    with pytest.raises(AlphacutError, match=message):
        saved.load("bad", Library(SILENT), SILENT)
    assert saved.saved_path("bad").read_text() == text


async def test_export_writes_the_present_groups_and_asks_before_replacing(using, tmp_path):
    path = tmp_path / "groups.json"
    async with using(groups=(4,)) as user:
        await user.press("left_square_bracket", "down", "right", "E")
        await user.fill(str(path))
        groups = json.loads(path.read_text())["groups"]
        assert [group["label"] for group in groups] == [place.label for place in user.tops] and groups[0]["children"]
        path.write_text("mine")
        await user.press("E")
        await user.fill(str(path))
        await user.press("enter")
        assert path.read_text() == "mine"
        await user.press("E")
        await user.fill("groups.doc")
        assert ".html" in user.complaints.pop()
