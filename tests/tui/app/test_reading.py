import json
import random
import sys
from contextlib import nullcontext

import pytest
from rich.cells import cell_len

from repository.documents import Document, Zone
from repository.progress import SILENT
from search.query.parser import parse
from search.query.result_set import results_of_documents
from tests.tui.app.conftest import records
from tui.app.drawing.palette import palette_of
from tui.app.drawing.plain_text import plain_layout
from tui.app.drawing.wrapping import line_starts
from tui.app.messages import Sort, UseResults

TITLES = ["see [/etc] now", "list[int] notes", "range [a to z", "[@click=app.quit]x[/]", "red \x1b[31m alert"]


def holding(query, *documents):
    results = results_of_documents(documents, query, parse(query))
    return {"collection": None, "first": UseResults(results)}


async def test_documents_sort_by_membership_or_relevance_and_copies_fold(using):
    async with using(groups=(4,)) as user:
        documents = user.panels.documents
        await user.press("down")
        assert documents.rows[0] == user.view.node.members[0] and "by membership" in user.text(documents)
        await user.press("s")
        assert list(documents.rows) == sorted(documents.rows) and "by relevance" in user.text(documents)

        await user.press("slash")
        await user.fill("old OR dinghy")
        assert user.text(documents).count("A copy") == 1 and "+2" in user.text(documents)
        await user.click("A copy", documents)
        await user.press("right")
        assert user.text(documents).count("A copy") == 3
        await user.press("down", "left")
        assert user.text(documents).count("A copy") == 1


async def test_the_preview_says_why_and_similar_documents_come_from_the_whole_collection(using):
    async with using("mercury", groups=(4,)) as user:
        await user.press("down")
        reasons = user.view.exploration.reasons(user.view.document, user.view.node.group)
        assert f"shares {reasons[0]}" in user.text(user.panels.preview)
        second = user.panels.similar.found[1].document
        await user.press("i", "down", "enter")
        assert user.view.document == second
    async with using('"singer part 3"') as user:
        (entry, index), *_ = user.panels.similar.found
        assert user.ids == {"singer-3"} and index is None and entry.id.startswith("singer")
        await user.press("i", "enter")
        assert user.selected == entry.id and len(user.ids) > 10 and "› like The singer, part 3" in user.text()


async def test_outside_a_collection_alpha_sets_how_similar(using):
    documents = [Document(each["id"], each["title"], each["text"]) for each in records()]
    async with using(**holding("mercury", *documents), groups=(4,)) as user:
        for key in ("right_square_bracket", "left_square_bracket"):
            await user.press(key)
            expected = [index for index, _ in user.view.exploration.similar(user.view.document)]
            assert expected and [each.document for each in user.panels.similar.found] == expected


@pytest.mark.parametrize("markup", [False, True])
async def test_the_preview_opens_at_the_hit_that_the_snippet_shows(using, markup):
    lines = ["a fern alone", *["filler"] * 90, "the fern among moss", *["filler"] * 90, "one more fern"]
    html = "".join(f"<p>{each}</p>" for each in lines) * markup
    async with using(**holding("fern moss", Document("a", "Report", "\n".join(lines), html=html))) as user:
        assert "the fern among moss" in user.text(user.panels.preview) and "hit 2 of 4" in user.text()


async def test_the_preview_names_the_sheet_shows_fields_and_dims_boilerplate(using):
    text, fields = "rent\fwages of a fern\nAll rights reserved", {"sheets": ("Costs", "Staff"), "doi": ("10.1/x",)}
    zones = (Zone(text.index("All"), len(text), "boilerplate"),)
    async with using(**holding("fern", Document("a", "Book", text, type="xlsx", fields=fields, zones=zones))) as user:
        preview = user.panels.preview
        assert all(each in user.text(preview) for each in ("── sheet Staff ─", "Doi: 10.1/x", "sheet Staff · hit 1"))
        assert "sheet Staff: " in user.text(user.panels.documents)
        styles = {each.text: each.style for strip in preview.draw(60, 20) for each in strip}
        assert styles["All rights reserved"] == preview.palette.faint and styles["rent"] is None


@pytest.mark.parametrize("seed", range(20))
def test_zones_and_pages_lose_no_text(seed):
    chance = random.Random(seed)
    text = "".join(chance.choices(["word ", "fern", "\n", "\n\n", "\f", "\t", "\r\n", "大阪"], k=60))
    edges = (sorted(chance.choices(range(len(text) + 3), k=2)) for _ in range(6))
    zones = tuple(Zone(*each, chance.choice(["heading", "quoted", "boilerplate"])) for each in edges)
    document = Document("a", "", text, type=chance.choice(["pdf", "text"]), zones=zones)
    layout = plain_layout(document, parse("fern"), 20, SILENT)
    lines = [layout.strip(line, 0, palette_of("dark")).text for line in range(len(layout.starts))]
    assert "".join("".join(each for each in lines if not each.startswith("── page")).split()) == "".join(text.split())


@pytest.mark.parametrize("kind", ["pdf", "text"])
async def test_the_preview_opens_at_the_first_hit_and_steps_through_pages(using, kind):
    pages = ["filler\n" * 80, "filler\n" * 40 + "a first fern\n" + "filler\n" * 40, "a second fern"]
    async with using(**holding("fern", Document("a", "Report", "\f".join(pages), type=kind))) as user:
        preview = user.panels.preview
        assert "a first fern" in user.text(preview) and "page 2 of 3 · hit 1 of 2" in user.text(preview)
        await user.press("1", "n")
        assert "a second fern" in user.text(preview) and "page 3 of 3 · hit 2 of 2" in user.text(preview)
        await user.press("N")
        assert "a first fern" in user.text(preview)


async def test_a_long_page_is_rendered_in_the_end_and_a_huge_one_shows_its_hit(using):
    html = "<p>Some words of filler.</p>" * 700 + "<dl><dt>Term</dt><dd>a listed fern</dd></dl>"
    long = Document("long", "Long", "Some words of filler.\n" * 700 + "a listed fern", html=html)
    huge = Document("huge", "Huge", "filler words " * 800_000 + "the last fern", type="markdown")
    async with using(**holding("fern", long, huge)) as user:
        assert "• a listed fern" in user.text(user.panels.preview)
        await user.press("3", "down")
        assert "last fern" in " ".join(user.text(user.panels.preview).replace("│", " ").split())


async def test_text_from_documents_stays_text(using):
    documents = [
        Document(str(n), title, f"fern {title}", html=f"<p>fern {title} &#x202e;</p>") for n, title in enumerate(TITLES)
    ]
    async with using(**holding("fern", *documents), size=(200, 60)) as user:
        await user.press("3")
        for title in TITLES:
            shown = " ".join(title.replace("\x1b", " ").split())
            assert shown in user.text(user.panels.documents) and shown in user.text(user.panels.preview).split("\n")[0]
            assert not {"\x1b", "\u202e"} & set(user.text())
            await user.press("down")


async def test_the_original_opens_in_the_browser_or_the_editor(using, add_files, monkeypatch, tmp_path):
    script = tmp_path / "run.sh"
    script.touch()
    record = json.dumps({"id": "r", "title": "Record", "text": "moss", "url": str(script)})
    folder = add_files({"a b.txt": "fern", "records.jsonl": record})
    browsed = []
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr("webbrowser.open", lambda url: browsed.append(url) or True)
    monkeypatch.setenv("VISUAL", f"{sys.executable} -c \"import sys; open(sys.argv[1], 'a').write(' edited')\"")
    async with using("fern", collection="files") as user:
        monkeypatch.setattr(user.app, "suspend", nullcontext)  # the pilot has no terminal to hand over
        await user.press("o", "e", "y")
        assert browsed == [(folder / "a b.txt").as_uri()] and user.app.clipboard == str(folder / "a b.txt")
        assert (folder / "a b.txt").read_text() == "fern edited"
        await user.press("slash")
        await user.fill("moss")
        await user.press("o")
        assert len(browsed) == 1 and script.read_text() == " edited"
        monkeypatch.setenv("VISUAL", "no-such-editor")
        await user.press("e")
        assert "Cannot start no-such-editor" in user.complaints.pop()


async def test_the_editor_opens_at_the_line_of_the_hit(using, add_files, editor):
    folder = add_files({"notes.md": "# Notes\n\n" + "Some filler.\n\n" * 40 + "A **fern** grows here.\n"})
    async with using("fern", collection="files", size=(80, 24)) as user:
        await user.press("e", "4", "e")  # before the preview shows, and while it does
        assert [arguments for arguments, _ in editor()] == [["+83", str(folder / "notes.md")]] * 2


@pytest.mark.parametrize("seed", range(5))
def test_wrapping_loses_nothing_and_fits(seed):
    chance = random.Random(seed)
    text = "".join(chance.choices(["a", "word ", " ", "\n", "大阪市", "é", "x" * 30], k=400))
    width = chance.randint(10, 60)
    starts = list(line_starts(text, width))
    lines = [text[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]
    assert "".join(lines) == text
    assert all(cell_len(line.rstrip()) <= width and "\n" not in line[:-1] for line in lines)


async def test_similar_documents_are_listed_by_likeness_whatever_the_sort(using):
    async with using() as user:
        user.app.explorer.post(Sort("date"))
        await user.press("M")
        assert user.view.crumb.startswith("like") and user.view.sorted_by == "relevance"
