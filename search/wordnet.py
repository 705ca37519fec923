"""How close English words are in WordNet, by the shortest path between their commonest senses."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
from scipy import sparse

from repository.catalog import data_folder
from repository.progress import SILENT, Progress
from search.cache import keep_arrays, load_arrays

MAX_PATH = 2
"""Synonyms, a kind of a thing, and two kinds of one thing are close. Beyond that nearly everything is."""
_TABLE = "senses-2"
_tables: dict[Path, tuple[np.ndarray, np.ndarray, sparse.csr_array]] = {}


def word_similarity(words: Sequence[str], progress: Progress = SILENT) -> sparse.csr_array:
    """Words × words: 1 / (1 + path) where the path is at most MAX_PATH, and 1 on the diagonal.

    The words are folded and not stemmed. One that WordNet lacks is close only to itself.
    """
    forms, senses, parents = _table(data_folder() / "wordnet", progress)
    spellings = np.array([word.encode() for word in words], f"S{forms.itemsize}")
    places = np.searchsorted(forms, spellings).clip(max=len(forms) - 1)
    known = np.flatnonzero((forms[places] == spellings) & (np.strings.str_len(spellings) < forms.itemsize))
    own = np.ones(len(known), np.float32), (known, senses[places[known]])
    above = [sparse.csr_array(own, shape=(len(words), parents.shape[0]))]
    for _ in range(MAX_PATH):
        above.append(above[-1] @ parents)

    similarity = sparse.eye_array(len(words), dtype=np.float32, format="csr")
    for up in range(MAX_PATH + 1):
        for down in range(min(up, MAX_PATH - up) + 1):
            meeting = above[up] @ above[down].T
            meeting.data[:] = 1 / (1 + up + down)
            similarity = similarity.maximum(meeting)
    return similarity.maximum(similarity.T).tocsr()


def _table(folder: Path, progress: Progress) -> tuple[np.ndarray, np.ndarray, sparse.csr_array]:
    """The word forms, each one's sense, and each sense's hypernyms. They are kept, as nltk takes seconds to load."""
    if folder not in _tables:
        if (table := load_arrays(folder / _TABLE)) is None:
            from search.wordnet_data import sense_table

            table = dict(zip(("forms", "senses", "links"), sense_table(folder, progress), strict=True))
            with suppress(OSError):
                folder.mkdir(parents=True, exist_ok=True)
            keep_arrays(folder / _TABLE, table)
        senses, links = table["senses"], table["links"]
        count = int(max(senses.max(), links.max())) + 1
        parents = sparse.csr_array((np.ones(len(links), np.float32), links.T), shape=(count, count))
        _tables[folder] = table["forms"], senses, parents
    return _tables[folder]
