"""From a theme in a mailbox to a page for a colleague: facets, the timeline, conversations and marks."""

import random
from contextlib import closing
from email.message import EmailMessage
from pathlib import Path

import pytest

from repository import catalog
from tui.app.messages import Reopen, SelectDocument

THEMES = {"03": "pipeline valve pressure leak welding", "06": "audit invoice ledger refund accountant"}
ANN, BOB = "Ann Lee <ann@example.org>", "Bob Ray <bob@example.org>"


def message(name, sender, day, subject, text, answers=None):
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"] = sender, "team@example.org", subject
    mail["Date"], mail["Message-ID"] = f"{day} 2021 10:00:00 +0000", f"<{name}@example.org>"
    if answers:
        mail["In-Reply-To"] = f"<{answers}@example.org>"
    mail.set_content(text)
    return mail


@pytest.fixture
def mailbox(add_files):
    """Ann writes most of one theme in March, and Bob the other in June. One thread has a reply that is off both."""
    chance, mails = random.Random(0), []
    for (month, words), usual, other in zip(
        THEMES.items(), (ANN, BOB), (BOB, "Ann Lee <lee@home.example>"), strict=True
    ):
        for day in range(1, 21):
            text = f"The project: {' '.join(chance.choices(words.split(), k=30))}."
            when = f"{day} {'Mar' if month == '03' else 'Jun'}"
            mails.append(message(f"{month}-{day}", usual if day > 5 else other, when, f"Item {month}{day}", text))
    opening = f"The project burst: {THEMES['03']} {THEMES['03']}."
    reply = message("reply", BOB, "22 Mar", "Re: Burst", "> an old line\n> and another\n\nKeep this quiet.", "first")
    reply.add_attachment("Minutes of the meeting.", filename="minutes.txt")
    last = message("last", ANN, "23 Mar", "Re: Burst", "I will not.", "reply")
    mails += [last, message("first", ANN, "21 Mar", "Burst", opening), reply]
    return lambda: add_files({"box.mbox": "".join(f"From x Mon Mar  1 10:00:00 2021\n{mail}\n" for mail in mails)})


def marks():
    with closing(catalog.open_collection("files")) as collection:
        return list(collection.marks.everything().values())


async def test_facets_count_all_the_matches_or_a_group_and_narrow(using, mailbox):
    mailbox()
    async with using("project", collection="files", groups=(2,)) as user:
        await user.press("f")
        assert user.panels.facets.counts.values == [(ANN, 21), (BOB, 20)]
        await user.press("full_stop")
        group = user.view.node
        (_, count), *_ = user.panels.facets.counts.values
        assert count in (15, 16) and f"{count} of 2" in user.text(user.panels.facets)
        await user.press("enter")
        assert len(user.ids) == count and f"› {group.label}, author: " in user.text()
        await user.press("b", "f", "p", "down", "enter")
        assert "● Ann Lee" in user.text(user.panels.sphere) and "● Bob Ray" in user.text(user.panels.sphere)


async def test_facets_and_the_timeline_reach_past_the_limit(using, mailbox):
    mailbox()
    async with using("project", collection="files", limit=10) as user:
        await user.press("f", "enter")
        assert user.view.results.total == 21 and "› author: Ann Lee" in user.text()
        await user.press("w", "minus")
        assert user.panels.timeline.timeline.counts.sum(axis=0).tolist() == [16, 0, 0, 5]
        await user.press("right", "right", "right", "enter", "S", "enter")
        assert len(user.ids) == 5 and "› 2021-06" in user.text()
        ids = user.ids
    async with using(first=Reopen("project")) as user:
        assert user.ids == ids and len(user.state.trail) == 3


async def test_a_span_of_the_timeline_narrows_and_lists_sort_by_date(using, mailbox):
    mailbox()
    async with using("project", collection="files", groups=(2,), size=(80, 24)) as user:
        await user.press("w", "minus")
        assert sorted(user.panels.timeline.timeline.counts[:2].tolist()) == [[0, 0, 0, 20], [21, 0, 0, 0]]
        await user.press("shift+right", "enter")
        assert len(user.ids) == 21 and "› 2021-03 to 2021-04" in user.text()
        await user.press("s")
        dates = [user.view.results.entries[each].date for each in user.panels.documents.rows]
        assert dates == sorted(dates, reverse=True) and "2021-03-21" in user.text(user.panels.documents)


async def test_a_conversation_reads_in_order_with_quotes_folded_and_attachments_under_their_message(using, mailbox):
    mailbox()
    async with using("project burst", collection="files") as user:
        preview = user.panels.preview
        assert ANN in user.text(preview) and "To: team@example.org" in user.text(preview)
        await user.press("C")
        expected = ["The project burst", "Bob Ray · 2021-03-22", "⋯ 2 quoted lines", "Attached: minutes", "I will not"]
        positions = [user.text(preview).index(each) for each in expected]
        assert positions == sorted(positions) and "an old line" not in user.text()
        await user.press("quotation_mark", "down")
        assert "> an old line" in user.text(preview) and "The project burst" not in user.text(preview)
        await user.press("down")
        assert "Minutes of the meeting." in user.text(preview)
        await user.press("up", "4", "end")
        assert "message 3 of 3" in user.text(preview) and user.state.reading.document == 3
        await user.press("b")
        assert user.state.conversation is None and "The project burst" in user.text(preview)
    async with using("subject:burst", collection="files") as user:
        await user.press("v")
        assert len(user.panels.documents.rows) == 1 and "+2" in user.text(user.panels.documents)


async def test_a_message_and_an_attachment_open_by_themselves(using, mailbox, editor):
    mailbox()
    async with using("quiet", collection="files") as user:
        await user.press("e", "C", "down", "e")
    (_, mail), ([*_, path], attachment) = editor()
    assert "Keep this quiet" in mail and "I will not" not in mail and attachment == "Minutes of the meeting.\n"
    assert not Path(path).exists()


async def test_tags_and_notes_go_to_a_document_a_group_or_all_the_matches_and_are_undone(using, mailbox):
    mailbox()
    async with using("project", collection="files", limit=30) as user:
        await user.press("3", "T")
        await user.fill("follow up, key")
        await user.press("down", "asterisk", "A")
        await user.fill("Ask [b]Ann")
        assert sorted((mark.tags, mark.note) for mark in marks()) == [
            (("follow up", "key"), ""),
            (("key",), "Ask [b]Ann"),
        ]
        assert "#key ✎ Ask [b]Ann" in user.text(user.panels.preview) and "#key ✎" in user.text(user.panels.documents)
        before = marks()
        await user.press("1", "T")
        await user.fill("seen, -key")
        assert len(marks()) == 41 and not any("key" in mark.tags for mark in marks())
        await user.press("Z", "down", "A")
        await user.fill("Theme")
        assert sum("Theme" in mark.note for mark in marks()) == len(user.view.node.members)
        await user.press("Z")
        assert marks() == before
        await user.press("slash")
        await user.fill("tag:key")
        assert len(user.ids) == 2


async def test_the_hand_over_has_what_is_tagged_in_its_group_even_if_it_is_no_match(using, mailbox, tmp_path):
    folder = mailbox()
    async with using("project", collection="files", groups=(2,)) as user:
        await user.press("H")
        assert "nothing to hand over" in user.complaints.pop()
        index = [entry.title for entry in user.view.results.entries].index("Burst")
        user.app.explorer.post(SelectDocument(index, in_results=True))
        await user.press("R")
        await user.fill("The leak")
        await user.press("C", "down", "asterisk", "A")
        await user.fill("A cover-up?")
        await user.press("H", "enter")
        await user.fill(str(tmp_path / "page.html"))
        await user.press("H", "end", "enter", "enter")
        await user.fill(str(tmp_path / "paths.html"))
    page = (tmp_path / "page.html").read_text()
    assert all(each in page for each in ("The leak", "Keep this quiet", "A cover-up?", "Bob Ray", "box.mbox"))
    assert "Item 0" not in page and "I will not" not in page and str(folder) not in page
    assert str(folder) in (tmp_path / "paths.html").read_text()
