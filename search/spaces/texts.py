"""Documents as vectors: TF-IDF of their terms, blended with dense vectors of their topics."""

import numpy as np
from scipy import sparse

from clustering.grading import graded, settled_centroids, shared_centroids
from clustering.relations import Neighbourhoods, neighbourhoods
from clustering.vectors import inner_products, principal_axes, unit, unit_sparse
from repository.collection import has_vectors
from repository.progress import Progress
from search.features import similarities
from search.features.duplicates import Deduplicator
from search.features.token_stream import NOT_CONTENT, TokenStream
from search.features.vocabulary import learn_vocabulary, strongest, term_frequencies
from search.options import Options, Similarity, Weighting
from search.query.result_reader import ResultReader
from search.query.result_set import MAX_HELD
from search.spaces.space import SAMPLE, DuplicateMap, Space
from search.spaces.text_sample import TextSample

_TOPIC_SHARE, _TOPIC_CENTRING = 0.2, 0.8
_FEW = 12  # so few documents may be grouped though they share no word
_AXES, _MAX_AXES = 16, 64
_OWN_SHARE = 0.25  # of a point's place; the rest is its neighbours'
_PASSAGES = 4
_NEIGHBOURS_BY_DOCUMENTS = (10, 40, 100, 400, 1000, SAMPLE), (8, 10, 12, 16, 16, 36)  # points of a line
# Long texts, and topics, make each link surer. Only a share of the neighbours is then needed, which gives finer groups.
_SHARE_BY_WORDS = (300, 1500), (1, 0.5)
_SHARE_WITH_TOPICS = 0.8


class TextSpace(Space):
    describer: TextSample

    def __init__(self, reader: ResultReader, indices: np.ndarray, options: Options, progress: Progress) -> None:
        self._reader, self._options, self._progress = reader, options, progress
        self._points: dict[int, np.ndarray] = {}
        rows = Deduplicator(reader, indices)
        self.describer = sample = TextSample(reader, np.array(rows.indices[:SAMPLE]), rows.held[:SAMPLE], options)
        words = sample.words
        frequencies = term_frequencies(words, sample.left_out)
        min_df = 1 if options.similarity == Similarity.WORDNET else options.min_documents
        self._vocabulary = learn_vocabulary(frequencies, min_df, options.weighting == Weighting.TFIDF)
        whole = self._vocabulary.vectors(frequencies)

        lexical, topics = [strongest(whole)], [sample.background.topics(frequencies)]
        for start in range(SAMPLE, len(rows.held), SAMPLE):
            progress.step("Reading", start, len(indices))
            frequencies = term_frequencies(sample.stream(rows.held[start : start + SAMPLE]), sample.left_out)
            lexical.append(strongest(self._vocabulary.vectors(frequencies)))
            topics.append(sample.background.topics(frequencies))
        self._streamed: list[sparse.csr_array] = []
        """The rows after those of `vectors`, in blocks, with the columns of terms only."""
        for batch in rows.others():
            progress.step("Reading", len(rows.indices), len(indices))
            self._streamed.append(self._rough_vectors(batch))
        if options.similarity in (Similarity.LSA, Similarity.WORDNET):  # which recast the terms of every row
            lexical, self._streamed = lexical + self._streamed, []
        self.duplicates = DuplicateMap(rows.row_of, np.array(rows.indices), words.count)
        self._lexical = sparse.vstack(lexical, format="csr") if len(lexical) > 1 else lexical[0]
        self._embeddings = None
        is_embedded = reader.collection is not None and has_vectors(reader.collection.folder)
        if options.similarity == Similarity.EMBEDDING or (options.similarity == Similarity.AUTO and is_embedded):
            from search.features.embedding import embeddings_for

            self._embeddings = embeddings_for(reader, self.duplicates.indices[: len(rows.held)], options, progress)
        self._is_lexical = options.similarity in (Similarity.AUTO, Similarity.LEXICAL) and not self._embeddings
        self.vectors = self._recast(self._lexical, np.vstack(topics))
        all_sampled = len(rows.indices) == words.count
        self._unpruned = whole if all_sampled and self._is_lexical else self.vectors
        self.blank = np.concatenate([np.diff(block.indptr) == 0 for block in (self.vectors, *self._streamed)])
        if words.count < _FEW:
            telling = words.doc_ids[words.flags & NOT_CONTENT == 0]
            self.blank[: words.count] = np.bincount(telling, minlength=words.count) == 0

    def _rough_vectors(self, documents: list[bytes]) -> sparse.csr_array:
        """Vectors that are quick to make, and only have to tell the nearest centroids."""
        words = TokenStream(documents)
        return unit_sparse(self._vocabulary.bags(words.terms, words.flags, words.bounds))

    def _recast(self, vectors: sparse.csr_array, topics: np.ndarray) -> sparse.csr_array:
        """The vectors under the chosen similarity. Any dense view of the documents joins them here, by `blended`."""
        reader, indices, sampled = self._reader, self.duplicates.indices[: vectors.shape[0]], self.duplicates.sampled
        match self._options.similarity:
            case Similarity.LSA:
                return similarities.latent(vectors, sampled)
            case Similarity.WORDNET:
                return similarities.with_synonyms(vectors, self._vocabulary, reader, indices, sampled, self._progress)
        vectors = similarities.blended(vectors, topics, _TOPIC_SHARE, _TOPIC_CENTRING)
        return self._embeddings.blended_into(vectors) if self._embeddings else vectors

    def _neighbourhoods(self) -> Neighbourhoods:
        count = np.interp(self.duplicates.sampled, *_NEIGHBOURS_BY_DOCUMENTS)
        share = np.interp(np.median(np.diff(self.describer.words.bounds)), *_SHARE_BY_WORDS)
        count *= min(share, _SHARE_WITH_TOPICS) if self.describer.background.term_vectors.size else share
        return neighbourhoods(inner_products(self.sample), round(count))

    def points(self, groups: int) -> np.ndarray:
        width = max(_AXES, min(groups, _MAX_AXES))
        if width not in self._points:
            self._points[width] = self._reduced(width)
        return unit(self._points[width][:, : max(groups, 2)])

    def _reduced(self, width: int) -> np.ndarray:
        """LSA, with each sampled row drawn toward its neighbours: a short text alone says little of its topic."""
        sampled, rows = self.duplicates.sampled, self._unpruned
        axes = principal_axes(unit_sparse(rows[:sampled] if sampled < rows.shape[0] else rows), width)
        points = np.vstack([unit(block @ axes[: block.shape[1]]) for block in (rows, *self._streamed)])
        own = points[:sampled]
        own[:] = _OWN_SHARE * own + (1 - _OWN_SHARE) * (self.neighbourhoods.step @ own)
        points -= own.mean(axis=0)
        return points @ np.linalg.eigh(own.T @ own)[1][:, ::-1]

    def grade(self, crisp: np.ndarray) -> np.ndarray:
        if len(crisp) < len(self.blank):
            centroids = settled_centroids(self.vectors[:MAX_HELD], crisp)
            blocks = self.vectors, *self._streamed
            return np.vstack([graded(block, centroids[:, : block.shape[1]]) for block in blocks if block.shape[0]])
        if not self._is_lexical:
            return graded(self.vectors, shared_centroids(self.vectors, crisp))
        passages = self._vocabulary.passages(self.describer.words, _PASSAGES)
        return graded(passages, shared_centroids(self._lexical, crisp), _PASSAGES)
