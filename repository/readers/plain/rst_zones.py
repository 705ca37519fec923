"""Finds the markup of reStructuredText: directives, roles, comments and the targets of links."""

import re
from collections.abc import Iterator

from repository.readers.zones import Span, line_spans

# What these directives hold says nothing of the subject.
_ADMINISTRATIVE = (
    r"(?:section|module|code)author|toctree|contents|image|raw|include|literalinclude|highlight|index|meta|role"
    r"|currentmodule|default-[\w-]+|tabularcolumns|availability|audit-event|test(?:setup|cleanup)|unicode|bpo|date|nonce"
)
_BLOCK = r".*(?:\n(?:[ \t]*\n)*+(?P=indent)[ \t]+\S.*)*+"
_EXPLICIT = re.compile(
    rf"""\n(?P<indent>[ \t]*+)(?:
        \.\.[ ]+(?:
            only::.*
          | (?:\|[^|\n]+\|[ ]+)?(?:{_ADMINISTRATIVE})::{_BLOCK}
          | (?:code|code-block|sourcecode|figure|(?:c:)?namespace|kernel-[\w-]+)::.*
          | (?:version\w+|deprecated[\w-]*)::[ \d.]*
          | (?:\|[^|\n]+\|[ ]+)?[\w:-]+::                       # of any other, only its name
          | (?!\[){_BLOCK}                                      # a comment, a label or a link's target
        )
      | \.\.(?=\n[ \t]+\S){_BLOCK}
      | :(?i:authors?|editor|contact|copyright|licen[sc]e|date|version|release|original|translator|maintainer)
        :(?!`){_BLOCK}
      | :(?:maxdepth|class|name|width|height|align|widths|header-rows|platform|noindex|linenos|language):(?!`).*
      | :[\w-]+(?::(?=\s)|[ ](?=[\w *]{{1,60}}:\s))             # the name of any other option or field
    )""",
    re.VERBOSE,
)
_ROLE = re.compile(r":[\w:-]{1,40}:`(?:(?<=:ref:`)[\w./-]+`|(?<=:doc:`)[\w./-]+`|(?<=:source:`)[^`]{1,200}`)?")
_TARGET = re.compile(r"<[^<>`\n]{1,300}>`")


def markup_spans(text: str) -> Iterator[Span]:
    yield from line_spans(_EXPLICIT, text)
    for pattern in (_ROLE, _TARGET):
        yield from (found.span() for found in pattern.finditer(text))
