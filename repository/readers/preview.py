"""Gives a document's headings, lists, code and tables as Markdown."""

import re

from repository.documents import Document

MAX_COLUMNS = 100
_WIDE_SPAN = re.compile(r' colspan="(?!1?\d")[^"]*"')  # pages write 100 or 999 for "the whole row"


def as_markdown(document: Document) -> str | None:
    """None for a document that is best shown as plain text."""
    if document.html:
        from markdownify import MarkdownConverter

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
            markdown = converter.convert(_WIDE_SPAN.sub("", document.html)).strip()
        except RecursionError:
            return None
        too_wide = any(line.count(" |") > MAX_COLUMNS for line in markdown.split("\n") if line.lstrip("> ")[:1] == "|")
        return None if too_wide else markdown
    if document.type == "markdown":
        from repository.readers.front_matter import FRONT_MATTER

        return FRONT_MATTER.sub(r"```\n\g<fields>```\n", document.text)
    if document.type == "rst":
        from repository.readers import rst

        return rst.as_markdown(document.text)
    return None
