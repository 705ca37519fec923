"""Rewrites a typed query so that arXiv reads it as it was meant.

arXiv takes a missing operator for OR, and groups from the right: to it, `a ANDNOT b AND c` is `a ANDNOT (b AND c)`.
So each operator is written out, and each step is bracketed from the left.
"""

import re
from collections.abc import Iterator

from repository.errors import UsageError

MAX_DEPTH = 50
_FIELD = "(?:ti|title|au|abs|co|jr|cat|rn|id|doi|all|submittedDate|lastUpdatedDate):"
_OPERATOR = r"(?:ANDNOT|AND|OR|NOT)(?![^\s()\"])"
_WORD = r'[^\s()"]+(?:\([^\s()"]+\)[^\s()"]*)*'  # with the brackets of SU(2), or of a DOI
_TOKEN = re.compile(
    rf"(?P<operator>{_OPERATOR})|(?P<close>\))|"
    rf'(?P<minus>-)?(?:(?P<field>{_FIELD})\s*)?(?:(?P<open>\()|(?P<term>"[^"]*"|\[[^\]]*\]|{_WORD}))'
)


def arxiv_query(query: str) -> str:
    """Translates a query into arXiv's syntax. Raises UsageError for what that cannot express."""
    tokens = _TOKEN.finditer(query)
    if not (written := _expression(tokens, depth=0, in_field=False)):
        raise UsageError("arXiv needs a word to find.")
    return written


def _expression(tokens: Iterator[re.Match[str]], depth: int, in_field: bool) -> str:
    """Reads up to the closing bracket. Within `ti:(…)`, words and the gaps between them are left to arXiv."""
    if depth > MAX_DEPTH:
        raise UsageError(f"The query has brackets more than {MAX_DEPTH} deep.")
    steps: list[tuple[str, str]] = []
    operator = ""
    for token in tokens:
        if token["close"] and depth:
            break
        if token["operator"] or token["minus"]:
            excludes = token["minus"] or token["operator"].endswith("NOT")
            if excludes and operator == "OR":
                raise UsageError("arXiv cannot leave a word out after OR.")
            operator = "ANDNOT" if excludes else token["operator"]
        if token["open"] or token["term"]:
            if operand := _operand(token, tokens, depth, in_field):
                steps.append((operator or ("" if in_field else "AND"), operand))
            operator = ""
    return _bracketed(steps)


def _operand(token: re.Match[str], tokens: Iterator[re.Match[str]], depth: int, in_field: bool) -> str:
    field, term = token["field"] or "", token["term"]
    if token["open"]:
        inner = _expression(tokens, depth + 1, in_field or bool(field))
        return inner and f"{field}({inner})"
    if not re.search(r"\w", term):
        return ""
    if "(" in term and not term.startswith('"'):
        term = f'"{term}"'
    return (field or ("" if in_field else "all:")) + term


def _bracketed(steps: list[tuple[str, str]]) -> str:
    if not steps:
        return ""
    first = next((index for index, (operator, _) in enumerate(steps) if operator != "ANDNOT"), None)
    if first is None or (first and steps[first][0] == "OR"):
        raise UsageError("arXiv can leave a word out only beside a word to find.")
    _, written = steps.pop(first)
    previous = None
    for operator, operand in steps:
        if previous is not None and (operator or previous):
            written = f"({written})"
        written, previous = " ".join(filter(None, (written, operator, operand))), operator
    return written
