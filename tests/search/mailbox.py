"""A small mail archive, for tests of threads, facets and exports."""

from repository.documents import Document
from repository.fields import make_fields

ANN, ANN_AT_HOME, BO = "Ann Lee <ann@work.test>", "Lee, Ann <ann@home.test>", "Bo Ek <bo@work.test>"


def message(name, subject, author, time, references=(), text="The bridge needs new cables."):
    fields = {"from": author, "message_id": f"{name}@mail", "references": [f"{each}@mail" for each in references]}
    fields = make_fields({**fields, "time": time})
    return Document(name, subject, text, "/home/ann/mail/box.mbox", type="email", date=time[:10], fields=fields)


MESSAGES = [
    message("late", "A new subject", ANN_AT_HOME, "2024-04-02T09:00:00Z", ["second"], "Cables are ordered."),
    message("second", "Re: [works] Bridge", BO, "2024-03-01T15:00:00Z", ["first"], "Which cables? See my bid."),
    Document("second/bid.pdf", "Bid", "Price list.\fSteel cables.", type="pdf", parent="second", date="2024-03-01"),
    message("first", "[works] Bridge", ANN, "2024-03-01T09:00:00Z"),
    message("bare", "AW: RE[2]: bridge", BO, "2024-03-05T10:00:00Z", text="I agree about the cables."),
    message("namesake", "Bridge", ANN, "2025-01-01T10:00:00Z", text="Cards on Friday?"),
    message("other", "Re: Lunch", BO, "2023-03-01T12:00:00Z", ["lost"], "Soup, and no talk of cables."),
]
CONVERSATION = ["first", "second", "second/bid.pdf", "bare", "late"]
