"""Chooses the names of a cut's groups together, so that no name lies inside a sibling's or an ancestor's."""

import re
from collections.abc import Iterator, Sequence
from itertools import count

from search.groups import Name
from search.labels.candidates import Candidate
from search.labels.covering import cover, key_terms, label_of
from search.labels.text_filters import MAX_CHARACTERS

_NAMELESS = "Miscellaneous"


def distinct_names(
    candidates: Sequence[Sequence[Candidate]], sizes: Sequence[int], ancestors: Sequence[str]
) -> list[Name]:
    """A name for each group, from its candidates. Longer names choose first, since a short one can still grow."""
    covers = [cover(own) for own in candidates]
    order = sorted(range(len(covers)), key=lambda g: (-sum(len(part.terms) for part in covers[g]), -sizes[g]))
    above = [_Label(label) for label in ancestors]
    beside: list[_Label] = []
    names = {}
    for group in order:
        for parts in _alternatives(covers[group], candidates[group]):
            label = _Label(label_of(parts))
            if not any(label in other for other in above + beside) and not any(other in label for other in beside):
                break
        else:
            parts = covers[group]
            label = _numbered(label_of(parts) or _NAMELESS, above + beside)
        beside.append(label)
        names[group] = Name(label.text, key_terms(candidates[group], parts))
    return [names[group] for group in range(len(names))]


class _Label:
    """A label is in another if its text is, or if all its words are, in any order."""

    def __init__(self, text: str) -> None:
        self.text, self.folded = text, text.casefold()
        self.words = {word.removesuffix("s") for word in re.findall(r"[\w+#]+", self.folded)}

    def __contains__(self, other: "_Label") -> bool:
        return other.folded in self.folded or other.words <= self.words


def _alternatives(first_choice: list[Candidate], candidates: Sequence[Candidate]) -> Iterator[list[Candidate]]:
    """A group's possible names, best first: its first choice, a longer one, then those that skip its best phrases."""
    if first_choice:
        yield first_choice
    for skipped in range(len(candidates)):
        yield cover(candidates[skipped:], alone=False)


def _numbered(text: str, taken: list[_Label]) -> _Label:
    """The last resort, for groups whose words do not tell them apart."""
    used = {label.folded for label in taken}
    endings = (f" {number}" * (number > 1) for number in count(1))
    labels = (_Label(text[: MAX_CHARACTERS - len(ending)] + ending) for ending in endings)
    return next(label for label in labels if label.folded not in used)
