"""Gives a document's headings, lists, code and tables as Markdown."""

from repository.documents import Document

MAX_COLUMNS = 100
_SPANS = frozenset(map(str, range(1, 20)))  # pages write 100 or 999 for "the whole row"


def as_markdown(document: Document) -> str | None:
    """None for a document that is best shown as plain text."""
    if document.html:
        return _html_as_markdown(document.html)
    if document.type == "markdown":
        from repository.readers.plain.front_matter import FRONT_MATTER

        return FRONT_MATTER.sub(r"```\n\g<fields>```\n", document.text)
    if document.type == "rst":
        from repository.readers.plain import rst

        return rst.as_markdown(document.text)
    return None


def _html_as_markdown(html: str) -> str | None:
    from bs4 import BeautifulSoup
    from markdownify import MarkdownConverter

    soup = BeautifulSoup(html, "html.parser")
    for row in soup.find_all("tr"):
        columns = 0
        for cell in row.find_all(("td", "th"), recursive=False):
            span = str(cell.get("colspan", ""))
            cell["colspan"] = span = span if span in _SPANS else "1"
            columns += int(span)
        if columns > MAX_COLUMNS:
            return None
    converter = MarkdownConverter(
        heading_style="atx",
        bullets="-",
        escape_misc=True,
        table_infer_header=True,
        strip=["a", "img"],
        wrap=True,
        wrap_width=None,
    )
    try:
        return converter.convert_soup(soup).strip()
    except RecursionError:
        return None
