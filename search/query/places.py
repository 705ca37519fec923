"""Names the page, slide or sheet on which an offset in a document's text lies."""

from repository.documents import PAGE_BREAK, Document

_UNITS = {"pdf": "page", "ppt": "slide", "pptx": "slide", "odp": "slide"}


def place_at(document: Document, offset: int) -> tuple[int | None, str]:
    """Its number from 1 and its name, such as "slide 3". None and nothing for a document that has no such parts."""
    sheets = document.fields.get("sheets", ())
    if not sheets and document.type not in _UNITS:
        return None, ""
    number = document.text.count(PAGE_BREAK, 0, offset) + 1
    if sheets:
        return number, f"sheet {sheets[number - 1] if number <= len(sheets) else number}"
    return number, f"{_UNITS[document.type]} {number}"
