"""Names the page, slide or sheet on which an offset in a document's text lies."""

from repository.documents import PAGE_BREAK, Document

_PRESENTATIONS = ("ppt", "pptx", "odp")


def place_at(document: Document, offset: int) -> tuple[int | None, str]:
    """Its number from 1, and its name. None and nothing for a document that has no such parts."""
    number = document.text.count(PAGE_BREAK, 0, offset) + 1
    return (number, name) if (name := place_name(document, number)) else (None, "")


def place_name(document: Document, number: int) -> str:
    """Such as "slide 3" or "sheet Costs"."""
    if sheets := document.fields.get("sheets"):
        return f"sheet {sheets[number - 1] if number <= len(sheets) else number}"
    if document.type in _PRESENTATIONS:
        return f"slide {number}"
    return f"page {number}" if document.type == "pdf" or PAGE_BREAK in document.text else ""
