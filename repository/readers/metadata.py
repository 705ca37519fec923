"""Holds what a file states about itself, less the placeholders that programs and templates leave there."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

_PLACEHOLDER_TITLE = re.compile(
    r"(?i)^(?:untitled|no title|unbenannt|sans titre|sin t[ií]tulo|microsoft (?:word|powerpoint)\b)"
    r"|^(?:title|abstract|introduction|unknown|powerpoint[- ]\w+|\w+ (?:de )?powerpoint)$"
    r"|^(?:slide|folie|diapositiv[ae]|document|presentation|book|sheet|page) ?\d*$"
    r"|\btemplate(?:$| for\b| -)|\.(?:doc|ppt|xls)x?$|\.(?:dvi|tex|pdf|e?ps|fig|indd|qx[dp]|od[tps]|rtf|txt|fm|cdr)$"
    r"|^(?:\w:\\|/|pii:|doi:)|^[\W\d_]*$|^\S+_\S+$"
)
_PLACEHOLDER_AUTHOR = re.compile(
    r"(?i)(?:\w+ )?(?:office )?user|admin(?:istrator)?|owner|unknown|anonymous|author|python-docx|openpyxl|apache poi"
    r"|[\W\d_]*"
)
_PLACEHOLDER_DESCRIPTION = re.compile(r"unspecified|generated (?:by|using) [\w-]+")


@dataclass(frozen=True)
class Metadata:
    title: str = ""
    date: str = ""
    fields: Mapping[str, list[str]] = field(default_factory=dict)


def is_placeholder(title: str) -> bool:
    """Whether a title is empty, a file's name, or what a program or a template puts there."""
    return bool(_PLACEHOLDER_TITLE.search(title.strip()))


def stated(title: str, date: str, authors: list[str], keywords: list[str], description: str = "") -> Metadata:
    """Metadata from a file's properties, in which one value may list several authors or keywords."""
    names = [name.strip() for listed in authors for name in re.split(r";|(?<=\w),? and (?=\w+\.? \w)", listed)]
    fields = {
        "author": [name for listed in names for name in _names_in(listed) if not _PLACEHOLDER_AUTHOR.fullmatch(name)],
        "keywords": re.split("[,;]", ",".join(keywords)),
        "description": [] if _PLACEHOLDER_DESCRIPTION.fullmatch(description) else [description],
    }
    return Metadata("" if is_placeholder(title) else title.strip(), date, fields)


def _names_in(listed: str) -> list[str]:
    """A comma parts two full names, but not a surname from its given names."""
    names = [name.strip() for name in listed.split(",")]
    return names if all(" " in name for name in names) else [listed]
