"""Finds where a message only addresses people: its greeting, and addresses as Lotus Notes writes them."""

import re
from collections.abc import Iterator

from repository.readers.zones import Span

_NOTES_ADDRESS = re.compile(r"(?:\b[A-Z][\w'.-]{0,20}+\s){0,2}\b[A-Z][\w'-]{0,30}+(?:/[\w&]{1,30}+){1,4}+@\w++")
_NOTES_HOST = re.compile(r"@(?<=\w@)\w++(?![.-]\w)")
_ADDRESS_CHARACTERS = 100
_NAMES = r"[A-Z][a-z]{1,15}+(?:(?:, | and | & |/)[A-Z][a-z]{1,15}+){0,3}"
_GREETING = re.compile(
    rf"\s*+(?:(?i:hi|hello|hey|dear),? ++)?(?:(?:Mr|Ms|Mrs|Dr)\.? ++)?(?P<names>{_NAMES})"
    r"(?:(?P<alone> *+(?:,|--?) *+(?=\n))| *+(?:[,:]|--?)(?=\s)| *+(?=\n))"
)
_HOST = re.compile(r"[@/][\w.]++")
_OPENING = re.compile(
    r"(?:\s*+(?:(?:From|Date|URL|Source): .{0,200}"
    r"|(?i:hi|hello|hey|dear|good (?:day|morning|afternoon)|hola|hallo|bonjour)\b,?"
    r"(?: (?:[A-Z][\w.'-]*|all|everyone|folks|guys|list|there|team)){0,3} ?[,:!.]? *)(?=\n))+"
)


def greetings(lined: str, start: int, recipients: str) -> Iterator[Span]:
    """The greeting at `start`. A word before a colon or a sentence counts only if it begins a recipient's name."""
    if opening := _OPENING.match(lined, start):
        yield opening.span()
    elif recipients and (found := _GREETING.match(lined, start)):
        first = re.split(r"\W", found["names"])[0].lower()
        if found["alone"] or re.search(rf"\b{first}", _HOST.sub("", recipients).lower()):
            yield found.span()


def notes_addresses(text: str) -> Iterator[Span]:
    """Such as Ann Oak/Sales/Moss@Moss."""
    for host in _NOTES_HOST.finditer(text):
        for found in _NOTES_ADDRESS.finditer(text, max(host.start() - _ADDRESS_CHARACTERS, 0), host.end()):
            yield found.span()
