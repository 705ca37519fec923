"""Documents as vectors: TF-IDF of their terms, blended with dense vectors of their topics."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy import sparse

from clustering.grading import graded, settled_centroids, shared_centroids
from clustering.norms import unit
from clustering.relations import Neighbourhoods, neighbourhoods
from clustering.vectors import inner_products, principal_axes, sums_by_label, unit_sparse
from repository.collection import has_vectors
from repository.cores import core_count
from repository.progress import Progress
from search.features import similarities
from search.features.conversations import Conversations, conversations_of
from search.features.duplicates import Deduplicator
from search.features.token_stream import NOT_CONTENT
from search.options import Method, Options, Similarity
from search.query.result_reader import ResultReader
from search.query.result_set import MAX_HELD
from search.spaces.space import SAMPLE, DuplicateMap, Space
from search.spaces.text_sample import TextSample
from search.spaces.text_vectors import read_vectors

_TOPIC_SHARE, _TOPIC_CENTRING = 0.25, 0.8
_FEW = 12  # so few documents may be grouped though they share no word
_AXES, _MAX_AXES = 16, 64
_OWN_SHARE = 0.25  # of a point's place; the rest is its neighbours'
_PASSAGES = 4
_MIN_CONVERSATIONS = 3  # fewer are grouped message by message
_NEIGHBOURS_BY_NODES = (10, 40, 100, 400, 1000, SAMPLE), (8, 10, 12, 16, 16, 30)  # points of a line
_MIN_NEIGHBOUR_SHARE = 0.6  # the longer the conversations, the fewer there are on each subject
# Long texts, and topics, make cosines surer. Walks then favour the strong links, and long texts need fewer.
_SHARE_BY_WORDS = (300, 1000), (1, 0.6)
_SURE_POWER, _MORE_WHEN_SURE = 2, 1.2


class TextSpace(Space):
    describer: TextSample

    def __init__(self, reader: ResultReader, indices: np.ndarray, options: Options, progress: Progress) -> None:
        rows = Deduplicator(reader, indices)
        self.describer = TextSample(reader, np.array(rows.indices[:SAMPLE]), rows.held[:SAMPLE], options)
        self._read = read_vectors(self.describer, rows, options, progress)
        words = self.describer.words
        self.duplicates = DuplicateMap(rows.row_of, np.array(rows.indices), words.count)
        self._rows, self._streamed, self._is_lexical = self._under_similarity(reader, options, progress)
        conversations = conversations_of(rows.entries) if len(rows.held) > SAMPLE else self.describer.conversations
        self._node_of = _nodes(conversations, self._rows.shape[0])
        self.nodes = self._node_of[: words.count]
        self.vectors = similarities.pooled(self._rows, self._node_of, len(self._read.vocabulary.terms))
        self._method = options.method
        self._has_topics = bool(self._read.topics.size) or options.similarity == Similarity.EMBEDDING
        self._points: dict[int, np.ndarray] = {}
        self.blank = np.concatenate([np.diff(block.indptr) == 0 for block in (self._rows, *self._streamed)])
        if words.count < _FEW:
            telling = words.doc_ids[words.flags & NOT_CONTENT == 0]
            self.blank[: words.count] = np.bincount(telling, minlength=words.count) == 0

    def _under_similarity(
        self, reader: ResultReader, options: Options, progress: Progress
    ) -> tuple[sparse.csr_array, list[sparse.csr_array], bool]:
        """The first rows' vectors, the other rows' in blocks, and whether only terms and topics are in them."""
        read, indices, sampled = self._read, self.duplicates.indices, self.duplicates.sampled
        if options.similarity in (Similarity.LSA, Similarity.WORDNET):
            everything = sparse.vstack((read.held, *read.streamed), format="csr")
            if options.similarity == Similarity.LSA:
                return similarities.latent(everything, sampled), [], False
            return (
                similarities.with_synonyms(everything, read.vocabulary, reader, indices, sampled, progress),
                [],
                False,
            )

        vectors = similarities.blended(read.held, read.topics, _TOPIC_SHARE, _TOPIC_CENTRING)
        is_embedded = reader.collection is not None and has_vectors(reader.collection.folder)
        if options.similarity == Similarity.EMBEDDING or (options.similarity == Similarity.AUTO and is_embedded):
            from search.features.embedding import embeddings_for

            if embeddings := embeddings_for(reader, indices[: len(read.topics)], options, progress):
                return embeddings.blended_into(vectors), read.streamed, False
        return vectors, read.streamed, True

    def _neighbourhoods(self) -> Neighbourhoods:
        weights = self.node_weights
        count = np.interp(len(weights), *_NEIGHBOURS_BY_NODES)
        count *= max(_MIN_NEIGHBOUR_SHARE, (len(weights) / len(self.nodes)) ** 0.5)
        length = np.median(np.diff(self.describer.words.bounds))
        if self._method == Method.ALPHA:
            count *= np.interp(length, *_SHARE_BY_WORDS)
        power = _SURE_POWER if self._has_topics else np.interp(length, _SHARE_BY_WORDS[0], (1, _SURE_POWER))
        count *= np.interp(power, (1, _SURE_POWER), (1, _MORE_WHEN_SURE))
        return neighbourhoods(inner_products(self.sample), round(count), float(power), inertia=weights)

    def points(self, groups: int) -> np.ndarray:
        width = max(_AXES, min(groups, _MAX_AXES))
        if width not in self._points:
            self._points[width] = self._reduced(width)
        return unit(self._points[width][:, : max(groups, 2)])

    def _reduced(self, width: int) -> np.ndarray:
        """LSA, with each sampled row drawn toward its neighbours: a short text alone says little of its topic."""
        sampled = self.duplicates.sampled
        rows = self._read.unpruned if self._is_lexical and sampled == len(self.blank) else self._rows
        axes = principal_axes(unit_sparse(rows[:sampled] if sampled < rows.shape[0] else rows), width)
        points = np.vstack([unit(rows @ axes), *self._of_streamed(lambda block: unit(block @ axes[: block.shape[1]]))])
        own = points[:sampled]
        around = self.neighbourhoods.step @ unit(sums_by_label(own, self.nodes))
        own[:] = _OWN_SHARE * own + (1 - _OWN_SHARE) * around[self.nodes]
        points -= own.mean(axis=0)
        return points @ np.linalg.eigh(own.T @ own)[1][:, ::-1]

    def _of_streamed(self, work: Callable[[sparse.csr_array], np.ndarray]) -> list[np.ndarray]:
        """Does some work on each block of the streamed rows, on all cores."""
        if not (blocks := [block for block in self._streamed if block.shape[0]]):
            return []
        with ThreadPoolExecutor(core_count()) as pool:
            return list(pool.map(work, blocks))

    def grade(self, crisp: np.ndarray) -> np.ndarray:
        if len(self.nodes) < len(self.blank):
            centroids = settled_centroids(self.vectors[:MAX_HELD], crisp)
            streamed = self._of_streamed(lambda block: graded(block, centroids[:, : block.shape[1]]))
            return np.vstack([graded(self.vectors, centroids)[self._node_of], *streamed])
        crisp = crisp[self.nodes]
        if not self._is_lexical:
            return graded(self._rows, shared_centroids(self._rows, crisp))
        passages = self._read.vocabulary.passages(self.describer.words, _PASSAGES)
        return graded(passages, shared_centroids(self._read.held, crisp), _PASSAGES)


def _nodes(conversations: Conversations, rows: int) -> np.ndarray:
    """Each row's node: its conversation or, for a row past those whose conversations are known, one of its own."""
    count = len(conversations.sizes)
    if count < _MIN_CONVERSATIONS:
        return np.arange(rows)
    return np.append(conversations.numbers, count + np.arange(rows - len(conversations.numbers)))
