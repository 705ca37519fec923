"""Turns queries and texts into unit vectors, with an ONNX model."""

import math
import os
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from clustering.norms import unit
from repository.batching import batched_by_size
from repository.errors import AlphacutError
from repository.vectors import Model, Passages, UnusableVectors
from search.embeddings.models import TOKENIZER, ModelFiles, read_model, require_extra

MAX_CHARACTERS = 1_000_000
"""Of a longer text, evenly spaced spans of this size in all are embedded."""
_SPAN = 10_000
_MAX_TITLE_SHARE = 0.2  # of a passage's tokens
_BATCH_TOKENS = 256  # on a processor, only short texts gain from being run together
_MIN_MULTILINGUAL_TOKENS = 100_000  # a model of one language has 30,000 to 50,000 in its vocabulary
_MIN_SAME_MODEL = 0.98  # the cosine of two fingerprints; processors round differently
# A model knows a word that breaks into so few pieces, or into pieces of so many bytes. Any other is a name, a code or
# nonsense to it. A vocabulary for many languages has shorter pieces of each.
_KNOWN_WORD, _KNOWN_WORD_MULTILINGUAL = (1, 3), (2, 2.5)
_LETTERS = re.compile(r"\b[^\W\d_]{2,}\b|[^\W\d\x00-\u2e7f]+")  # or a run in a script without spaces
_POOLED_OUTPUT = "sentence_embedding"
_POOLINGS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "mean": lambda tokens: tokens.mean(axis=1),
    "max": lambda tokens: tokens.max(axis=1),
    "cls": lambda tokens: tokens[:, 0],
    "lasttoken": lambda tokens: tokens[:, -1],
}
_UNRELATED = (
    "Simmer the onions in butter until they are soft.",
    "The court dismissed the appeal last spring.",
    "Set this option to limit the size of the buffer.",
    "Our goalkeeper saved two penalties in the final.",
    "Glaciers carved these valleys during the ice age.",
    "She sang the second verse a little too slowly.",
    "Quarterly profits fell as export demand weakened.",
    "The infection responds well to common antibiotics.",
)


class Encoder:
    """Any thread may use it. Whatever the model, unrelated texts get a cosine near 0."""

    def __init__(self, files: ModelFiles) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # or ONNX Runtime reports its use to its maker
        os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        self.files = files
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a batch for each core is faster than all cores on one batch
        options.log_severity_level = 4  # errors are raised as well
        try:
            self._tokenizer = Tokenizer.from_file(str(files.folder / TOKENIZER))
            self._session = onnxruntime.InferenceSession(str(files.weights), options, ["CPUExecutionProvider"])
        except Exception as error:  # both libraries raise plain Exceptions
            raise AlphacutError(f"The model in {files.folder} cannot be loaded: {error}") from None
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        marked = self._tokenizer.encode("a")
        own = np.flatnonzero(np.logical_not(marked.special_tokens_mask))
        self._opening, self._closing = marked.ids[: own[0]], marked.ids[own[-1] + 1 :]
        self._inputs = [slot.name for slot in self._session.get_inputs()]
        outputs = [slot.name for slot in self._session.get_outputs()]
        self._output = _POOLED_OUTPUT if _POOLED_OUTPUT in outputs else outputs[0]
        if self._output != _POOLED_OUTPUT and (files.has_dense_layer or files.pooling not in _POOLINGS):
            raise AlphacutError(f"The model in {files.folder} needs its last layers exported, as {_POOLED_OUTPUT}.")

    @property
    def is_multilingual(self) -> bool:
        return self._tokenizer.get_vocab_size(with_added_tokens=False) >= _MIN_MULTILINGUAL_TOKENS

    @cached_property
    def fingerprint(self) -> np.ndarray:
        """A unit vector that changes with the weights, the tokenizer, the pooling and the passages' prompt."""
        return unit(self._probes[:1] - self._probes[1:2])[0]

    def has_fingerprint(self, fingerprint: Sequence[float]) -> bool:
        return len(fingerprint) == len(self.fingerprint) and bool(self.fingerprint @ fingerprint >= _MIN_SAME_MODEL)

    def piece_count(self, word: str) -> int:
        """Into how many tokens the word breaks, or 0 if the model lacks some of its letters."""
        pieces = self._tokenizer.encode(_encodable(word), add_special_tokens=False).tokens
        return 0 if {"[UNK]", "<unk>"}.intersection(pieces) else len(pieces)

    def knows(self, words: str) -> bool:
        """Whether the model has one of the words whole, or in a few long pieces. Numbers do not count."""
        few, min_bytes = _KNOWN_WORD_MULTILINGUAL if self.is_multilingual else _KNOWN_WORD
        return any(
            0 < self.piece_count(word) <= max(len(word.encode()) / min_bytes, few)
            for word in _LETTERS.findall(words[:_SPAN])
        )

    def query(self, text: str) -> np.ndarray:
        first = self._split(self.files.query_prompt, "", text[:_SPAN])[0][:1] or [self._opening + self._closing]
        return unit(self._run(np.array(first)) - self._common)[0]

    def texts(self, texts: Sequence[tuple[str, str]], mapper: Callable[..., Iterable[Any]] = map) -> list[np.ndarray]:
        """For each title and body, a row for each of its passages."""
        return [own.vectors for own in self.passages(texts, mapper)]

    def passages(self, texts: Sequence[tuple[str, str]], mapper: Callable[..., Iterable[Any]] = map) -> list[Passages]:
        """Those of each title and body. `mapper` may spread the batches over threads."""
        split = list(mapper(lambda text: self._split(self.files.passage_prompt, *text), texts))
        passages = [passage for own, _ in split for passage in own]
        # Passages of one length need no padding, which would cost time and blur a quantised model's vectors.
        by_length = groupby(sorted(enumerate(passages), key=lambda pair: -len(pair[1])), lambda pair: len(pair[1]))
        batches = [b for _, own in by_length for b in batched_by_size(own, lambda pair: len(pair[1]), _BATCH_TOKENS)]
        vectors = np.zeros((len(passages), len(self._common)), np.float32)
        results = mapper(self._run, (np.array([ids for _, ids in batch]) for batch in batches))
        for batch, result in zip(batches, results, strict=True):
            vectors[[row for row, _ in batch]] = unit(result - self._common)
        by_text = np.split(vectors, np.cumsum([len(own) for own, _ in split], dtype=int))
        return [Passages(own, starts) for own, (_, starts) in zip(by_text, split, strict=False)]

    def _split(self, prompt: str, title: str, body: str) -> tuple[list[list[int]], list[int]]:
        """The tokens of the fewest equal passages that hold the body, and where each starts in the `thinned` body.

        Each is led by the prompt and the title.
        """
        title_ids = self._tokens(title[:_SPAN]).ids[: int(_MAX_TITLE_SHARE * self.files.max_tokens)]
        lead = self._opening + self._tokens(prompt).ids + title_ids
        tokens = self._tokens(thinned(body))
        ids = tokens.ids
        count = math.ceil(len(ids) / max(self.files.max_tokens - len(lead) - len(self._closing), 1)) or bool(title_ids)
        spans = [(len(ids) * at // count, len(ids) * (at + 1) // count) for at in range(count)]
        starts = [tokens.token_to_chars(first)[0] if first else 0 for first, _ in spans]
        return [lead + ids[first:last] + self._closing for first, last in spans], starts

    def _tokens(self, text: str) -> Any:
        """A batch of one, since only a batch lets other threads run."""
        return self._tokenizer.encode_batch([_encodable(text)], add_special_tokens=False)[0]

    @cached_property
    def _probes(self) -> np.ndarray:
        passages = (self._split(self.files.passage_prompt, "", text)[0][:1] for text in _UNRELATED)
        return np.vstack([self._run(np.array(passage)) for passage in passages])

    @cached_property
    def _common(self) -> np.ndarray:
        """What the model's vectors all share. With it, some models give any two texts a cosine of 0.7."""
        mean, count = self._probes.mean(axis=0), len(self._probes)
        between_unrelated = (count * (mean @ mean) - 1) / (count - 1)
        return mean * max(between_unrelated, 0) / (mean @ mean)

    def _run(self, ids: np.ndarray) -> np.ndarray:
        ids = ids.astype(np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        given["position_ids"] = given["attention_mask"].cumsum(axis=1) - 1
        try:
            (output,) = self._session.run([self._output], {name: given[name] for name in self._inputs if name in given})
        except Exception as error:
            raise AlphacutError(f"The model in {self.files.folder} cannot embed text: {error}") from None
        return unit((output if output.ndim == 2 else _POOLINGS[self.files.pooling](output)).astype(np.float32))


def load_encoder(folder: Path) -> Encoder:
    """The encoder of the model in a folder. It is loaded once, unless its files change."""
    require_extra()
    files = read_model(folder)
    return _loaded(files, files.weights.stat().st_mtime_ns)


def stored_encoder(model: Model) -> Encoder:
    """The encoder that made a collection's vectors, from the files on this machine."""
    try:
        require_extra()
        encoder = load_encoder(Path(model.folder)) if Path(model.folder).is_dir() else None
    except AlphacutError as error:
        raise UnusableVectors(str(error)) from error
    if encoder is None or not encoder.has_fingerprint(model.fingerprint):
        raise UnusableVectors(f"The model {model.name} is gone, or has changed. Run `alphacut embed` again.")
    return encoder


@lru_cache(maxsize=2)
def _loaded(files: ModelFiles, modified: int) -> Encoder:
    return Encoder(files)


def thinned(body: str) -> str:
    """The part of a body that is embedded."""
    if len(body) <= MAX_CHARACTERS:
        return body
    starts = np.linspace(0, len(body) - _SPAN, MAX_CHARACTERS // _SPAN, dtype=int)
    return " ".join(body[start : start + _SPAN] for start in starts)


def _encodable(text: str) -> str:
    """Without the lone surrogates that stand for stray bytes in a file's name or an argument."""
    return text.encode(errors="replace").decode()
