"""Makes the snippets of some results: at the query's words or, for a hit by meaning alone, at its nearest sentence."""

from collections.abc import Sequence

import numpy as np

from repository.documents import Document
from search.query.by_meaning import excerpts_by_meaning
from search.query.hits import locate
from search.query.places import place_at
from search.query.result_reader import ResultReader
from search.query.snippets import Snippet, marked_line, snippets

_BATCH = 500


def snippets_of(reader: ResultReader, indices: Sequence[int] | np.ndarray) -> list[Snippet]:
    results, found = reader.results, []
    for start in range(0, len(indices), _BATCH):
        batch = np.asarray(indices[start : start + _BATCH]).tolist()
        documents = reader.documents(batch)
        own = snippets(documents, results.parsed, results.entries_at(batch))
        wordless = [at for at, snippet in enumerate(own) if not snippet.hits and results.lacks(batch[at])]
        if wordless and reader.collection is not None:
            keys, texts = [results.keys[batch[at]] for at in wordless], [documents[at] for at in wordless]
            for at, excerpt in zip(
                wordless, excerpts_by_meaning(reader.collection, results.parsed, keys, texts), strict=True
            ):
                own[at] = _at_excerpt(documents[at], excerpt) or own[at]
        found += own
    return found


def _at_excerpt(document: Document, excerpt: str) -> Snippet | None:
    if (span := locate(excerpt, document.text)) is None:
        return None
    line, _ = marked_line(document, *span, [])
    return Snippet(line, (), span[0], *place_at(document, span[0]), by_meaning=True)
