"""Recasts term vectors so that their inner products measure more than shared words."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from clustering.norms import unit
from clustering.vectors import sums_by_label, unit_sparse
from repository.analysis.analyser import analyse, terms
from repository.progress import Progress
from search.features.vocabulary import Vocabulary, strongest
from search.query.result_reader import ResultReader

_LSA_DIMENSIONS = 100
_WORDNET_TERMS = 200
_WORDNET_CHARACTERS = 20_000  # of each document are read for the spellings of the terms
_BATCH = 250


def blended(vectors: sparse.csr_array, dense: np.ndarray, share: float, centring: float) -> sparse.csr_array:
    """Appends columns, so that a share of each inner product is the cosine between dense unit vectors.

    `centring` is how much of their mean is removed first. A row of zeros stands for no vector.
    """
    known = np.linalg.norm(dense, axis=1) > 0
    if not known.any():
        return vectors
    columns = sparse.csr_array(unit(dense - centring * dense[known].mean(axis=0)) * known[:, None] * share**0.5)
    return sparse.hstack((vectors * (1 - share) ** 0.5, columns), format="csr", dtype=np.float32)


def pooled(vectors: sparse.csr_array, labels: np.ndarray, terms: int) -> sparse.csr_array:
    """A row for each label: the sum of its rows, scaled to their mean length.

    The first columns, which are `terms`, are scaled apart from any dense ones, so that the blend stays as it was.
    """
    sizes = np.bincount(labels).astype(np.float32)
    if len(sizes) == len(labels):
        return vectors
    blocks = []
    for block in (vectors[:, :terms], vectors[:, terms:]) if terms < vectors.shape[1] else (vectors,):
        lengths = sums_by_label(np.sqrt((block * block).sum(axis=1)), labels) / sizes
        blocks.append(sparse.diags_array(lengths) @ unit_sparse(sums_by_label(block, labels)))
    return sparse.hstack(blocks, format="csr", dtype=np.float32)


def latent(vectors: sparse.csr_array, learnt: int) -> sparse.csr_array:
    """Latent semantic analysis, on the first `learnt` documents."""
    from sklearn.utils.extmath import randomized_svd

    dimensions = min(_LSA_DIMENSIONS, max(2, learnt // 5), learnt, vectors.shape[1])
    if dimensions < 2:
        return vectors
    axes = randomized_svd(vectors[:learnt], dimensions, n_iter=4, random_state=0)[2]
    reduced = vectors @ axes.T
    reduced[np.linalg.norm(reduced, axis=1) < 1e-4] = 0
    return sparse.csr_array(unit(reduced))


def with_synonyms(
    vectors: sparse.csr_array,
    vocabulary: Vocabulary,
    reader: ResultReader,
    indices: np.ndarray,
    learnt: int,
    progress: Progress,
) -> sparse.csr_array:
    """Lends each word of an English document to the words near it in WordNet."""
    from search.wordnet import word_similarity

    english: list[bool] = []
    forms: dict[int, str] = {}
    for start in range(0, len(indices), _BATCH):
        documents = reader.documents(indices[start : start + _BATCH])
        english += [document.language == "en" for document in documents]
        if start < learnt:
            openings = [replace(d, text=d.text[:_WORDNET_CHARACTERS]) for d in documents if d.language == "en"]
            analysis = analyse(openings)
            for term, form in zip(terms(analysis.stems).tolist(), analysis.folded, strict=True):
                if (len(form), form) <= (len(known := forms.get(term, form)), known):
                    forms[term] = form
    columns = np.flatnonzero(np.isin(vocabulary.terms, list(forms)))
    if not len(columns):
        return vectors
    near = word_similarity([forms[term] for term in vocabulary.terms[columns].tolist()], progress).tocoo()
    apart = near.row != near.col
    rows, others, values = near.row[apart], near.col[apart], near.data[apart] ** 2
    values /= np.maximum(np.sqrt(np.bincount(rows, values**2)), 1)[rows]  # a word with many kin lends no more in all
    lent = sparse.csr_array((values, (columns[rows], columns[others])), shape=(vectors.shape[1],) * 2, dtype=np.float32)
    widened = sparse.csr_array(vectors + (vectors * np.array(english)[:, None]) @ lent)
    return unit_sparse(strongest(widened, _WORDNET_TERMS))
