"""Reads a result set's different documents into vectors: the sample, the other held documents, and then the rest."""

from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from clustering.vectors import unit_sparse
from repository.progress import Progress
from search.features.duplicates import Deduplicator
from search.features.token_stream import TokenStream
from search.features.vocabulary import Vocabulary, learn_vocabulary, strongest, term_frequencies
from search.options import Options, Similarity, Weighting
from search.spaces.space import SAMPLE
from search.spaces.text_sample import TextSample


@dataclass(frozen=True)
class TextVectors:
    vocabulary: Vocabulary
    """Learnt from the sample. Its terms are the columns of all the sparse vectors."""
    unpruned: sparse.csr_array
    """The sample, with all of its terms."""
    held: sparse.csr_array
    """The sample and the other held rows, with their strongest terms."""
    topics: np.ndarray
    """The held rows' dense vectors, from the collection's background."""
    streamed: list[sparse.csr_array]
    """The remaining rows, in blocks. They are quick and rough, and only have to tell the nearest centroids."""


def read_vectors(sample: TextSample, rows: Deduplicator, options: Options, progress: Progress) -> TextVectors:
    """`sample` has the first of the `rows`."""
    frequencies = term_frequencies(sample.words, sample.left_out)
    min_df = 1 if options.similarity == Similarity.WORDNET else options.min_documents
    vocabulary = learn_vocabulary(frequencies, min_df, options.weighting == Weighting.TFIDF)
    unpruned = vocabulary.vectors(frequencies)

    held, topics = [strongest(unpruned)], [sample.background.topics(frequencies)]
    for start in range(SAMPLE, len(rows.held), SAMPLE):
        progress.step("Reading", start, len(rows.row_of))
        frequencies = term_frequencies(sample.stream(rows.held[start : start + SAMPLE]), sample.left_out)
        held.append(strongest(vocabulary.vectors(frequencies)))
        topics.append(sample.background.topics(frequencies))

    streamed = _streamed(rows, vocabulary, progress)
    return TextVectors(vocabulary, unpruned, sparse.vstack(held, format="csr"), np.vstack(topics), streamed)


def _streamed(rows: Deduplicator, vocabulary: Vocabulary, progress: Progress) -> list[sparse.csr_array]:
    """The vectors of the rows that are not held. Each batch is weighed on another core while the next is read."""

    def weigh(openings: list[bytes]) -> sparse.csr_array:
        words = TokenStream(openings)
        return unit_sparse(vocabulary.bags(words.terms, words.flags, words.bounds))

    blocks: list[Future[sparse.csr_array]] = []
    with ThreadPoolExecutor(1) as pool:
        for openings in rows.others():
            progress.step("Reading", len(rows.indices), len(rows.row_of))
            if blocks:
                blocks[-1].result()  # so that batches cannot pile up in memory
            blocks.append(pool.submit(weigh, openings))
    return [block.result() for block in blocks]
