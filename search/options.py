"""The choices that shape an exploration, and which of them go together."""

import math
from dataclasses import dataclass, fields
from enum import StrEnum

from repository.errors import UsageError

DEFAULT_LIMIT = 500
MAX_GROUPS = 400
MAX_DEPTH = 12
_MIN_EXPONENT = 0.1


def limit_of(asked: int | None, query: str | None = None) -> int | None:
    """How many matches to group, or None for all. 0 asks for all, and so does an empty query with no limit."""
    if asked is not None:
        return asked or None
    return DEFAULT_LIMIT if query is None or query.strip() else None


class Method(StrEnum):
    ALPHA = "alpha"
    FCM = "fcm"
    HSC = "hsc"
    SOM = "som"
    HSOM = "hsom"


class Similarity(StrEnum):
    AUTO = "auto"
    """Embeddings where the collection has them, and otherwise words."""
    LEXICAL = "lexical"
    LSA = "lsa"
    WORDNET = "wordnet"
    EMBEDDING = "embedding"


class Weighting(StrEnum):
    TFIDF = "tfidf"
    TF = "tf"


class Relation(StrEnum):
    NEIGHBOURS = "neighbours"
    MINKOWSKI = "minkowski"


class Fuzziness(StrEnum):
    STANDARD = "standard"
    ENTROPY = "entropy"


class Scale(StrEnum):
    STANDARD = "standard"
    NONE = "none"


_USED_BY = {
    "alpha": {Method.ALPHA},
    "relation": {Method.ALPHA},
    "minkowski": {Method.ALPHA},
    "delta": {Method.ALPHA},
    "fuzziness": {Method.ALPHA, Method.FCM},
}


@dataclass(frozen=True)
class Options:
    """Raises UsageError for a value out of range, or one that the method cannot use."""

    method: Method = Method.ALPHA
    alpha: float | None = None
    groups: tuple[int, ...] = ()
    """How many groups at the top, then in each split. Chosen where it says nothing."""
    similarity: Similarity = Similarity.AUTO
    weighting: Weighting = Weighting.TFIDF
    min_documents: int = 2
    """Words in fewer documents than this are left out."""
    relation: Relation = Relation.NEIGHBOURS
    minkowski: float | None = None
    delta: float | None = None
    fuzziness: Fuzziness = Fuzziness.STANDARD
    scale: Scale = Scale.STANDARD
    ignore: tuple[str, ...] = ()
    """Words that neither group nor name."""
    model: str = ""
    """The embedding model's hub name or folder, in place of the collection's own or the default."""

    def __post_init__(self) -> None:
        if refused := self._unusable(self.method):
            raise UsageError(f"--method {self.method} cannot use --{refused[0]}.")
        for name in ("minkowski", "delta"):
            if (value := getattr(self, name)) is None:
                continue
            if self.relation != Relation.MINKOWSKI:
                raise UsageError(f"--{name} needs --relation minkowski.")
            if not value > 0 or (name == "delta" and math.isinf(value)):
                raise UsageError(f"--{name} must be a number above 0, not {value}.")
        if self.minkowski is not None and self.minkowski < _MIN_EXPONENT:
            raise UsageError(f"--minkowski must be at least {_MIN_EXPONENT}, or the distances overflow.")
        if self.alpha is not None and not 0 <= self.alpha <= 1:
            raise UsageError(f"--alpha must be from 0 to 1, not {self.alpha}.")
        if self.alpha is not None and len(self.groups) == 1:
            raise UsageError("--alpha and --groups both choose the cut: give one of them.")
        if not all(1 <= count <= MAX_GROUPS for count in self.groups):
            raise UsageError(f"--groups takes numbers from 1 to {MAX_GROUPS}.")
        if self.method == Method.SOM and len(self.groups) > 1:
            raise UsageError("--method som has one level, so --groups takes one number. Use hsom for more.")
        if self.min_documents < 1:
            raise UsageError("--min-documents must be at least 1.")

    def with_method(self, method: Method) -> "Options":
        """These options under another method, less those that it cannot use."""
        dropped = {*self._unusable(method), "method", "groups"}
        return Options(method, **{f.name: getattr(self, f.name) for f in fields(self) if f.name not in dropped})

    def _unusable(self, method: Method) -> list[str]:
        changed = (f.name for f in fields(self) if getattr(self, f.name) != f.default)
        return [name for name in changed if method not in _USED_BY.get(name, Method)]
