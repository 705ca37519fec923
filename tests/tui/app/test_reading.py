import json
import random
import sys
from contextlib import nullcontext

import pytest
from rich.cells import cell_len

from repository.documents import Document
from search.query.parser import parse
from search.query.result_set import results_of_documents
from tui.app.wrapping import line_starts

TITLES = ["see [/etc] now", "list[int] notes", "range [a to z", "[@click=app.quit]x[/]", "red \x1b[31m alert"]


def holding(query, *documents):
    results = results_of_documents(documents, query, parse(query))
    return {"collection": None, "begin": lambda explorer: explorer.state.take(results)}


async def test_documents_sort_by_membership_or_relevance_and_copies_fold(using):
    async with using(groups=(4,)) as user:
        documents = user.panels.documents
        await user.press("down")
        assert documents.rows[0] == user.view.place.members[0] and "by membership" in user.text(documents)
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


async def test_the_preview_says_why_and_alpha_sets_how_similar(using):
    async with using(groups=(4,)) as user:
        await user.press("down")
        reasons = user.view.exploration.reasons(user.view.document, user.view.place.group)
        assert f"shares {reasons[0]}" in user.text(user.panels.preview)
        for key in ("right_square_bracket", "left_square_bracket"):
            await user.press(key)
            assert list(user.panels.similar.found) == user.view.exploration.similar(user.view.document)
        target = user.panels.similar.found[1][0]
        await user.press("i", "down", "enter")
        assert user.view.document == target


async def test_the_preview_opens_at_the_first_hit_and_steps_through_pages(using):
    pages = ["filler\n" * 80, "filler\n" * 40 + "a first fern\n" + "filler\n" * 40, "a second fern"]
    async with using(**holding("fern", Document("a", "Report", "\f".join(pages), type="pdf"))) as user:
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


async def test_the_original_opens_in_the_browser_or_the_editor(using, shelve, monkeypatch, tmp_path):
    script = tmp_path / "run.sh"
    script.touch()
    record = json.dumps({"id": "r", "title": "Record", "text": "moss", "url": str(script)})
    folder = shelve({"a b.txt": "fern", "records.jsonl": record})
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


@pytest.mark.parametrize("seed", range(5))
def test_wrapping_loses_nothing_and_fits(seed):
    chance = random.Random(seed)
    text = "".join(chance.choices(["a", "word ", " ", "\n", "大阪市", "é", "x" * 30], k=400))
    width = chance.randint(10, 60)
    starts = list(line_starts(text, width))
    lines = [text[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]
    assert "".join(lines) == text
    assert all(cell_len(line.rstrip()) <= width and "\n" not in line[:-1] for line in lines)
