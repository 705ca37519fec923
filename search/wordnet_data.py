"""Finds or downloads WordNet, and reads each word's commonest sense and its hypernyms through nltk."""

import io
import os
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import nltk
import numpy as np
import requests
from nltk.corpus.reader.wordnet import WordNetCorpusReader

from repository.errors import AlphacutError
from repository.progress import Progress
from repository.replacing import replacing

URL = "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/wordnet.zip"
SYSTEM_FOLDERS = (
    "/usr/share/wordnet",
    "/usr/share/wordnet-3.0/dict",
    "/usr/local/WordNet-3.0/dict",
    "/usr/local/opt/wordnet/dict",
    "/opt/homebrew/opt/wordnet/dict",
)
_MAX_BYTES = 50_000_000
_WIDTH = 20  # a word must be shorter
_SHORTEST = 3  # two letters are a chemical element or a state there, and seldom in a text
_PARTS = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
_HYPERNYM = re.compile(r" @i? (\d{8}) ")

Sense = tuple[str, int]
"""A synset's part of speech and offset."""


class WordNetReader(WordNetCorpusReader):
    """Reads a system's copy too, which lacks the files that only name topics and map other languages."""

    def __init__(self, root: Any) -> None:
        with warnings.catch_warnings(action="ignore"):  # that other languages are not loaded
            super().__init__(root, None)

    def open(self, file: str) -> Any:
        if file == "lexnames":
            return io.StringIO("".join(f"{number} topic{number} 0\n" for number in range(100)))
        return super().open(file)

    def map_wn(self, version: str = "wordnet") -> None:
        return None

    def commonest_senses(self) -> dict[str, Sense]:
        """For each word and inflection, the first sense of the lemma that WordNet's tagged texts use most."""
        counts: Counter[tuple[str, str]] = Counter()
        for line in self._lines("cntlist.rev"):
            lemma, _, key = line.partition("%")
            counts[lemma, _PARTS[key[0]]] += int(line.split()[2])
        best: dict[str, tuple[float, Sense]] = {}
        for part in "nvar":
            for form, lemma in self._inflections(part):
                # Nouns carry a text's subject, and "building" is more often itself than a form of "build".
                weight = (counts[lemma, part] + 0.2) * (2 if part == "n" else 1) * (3 if form == lemma else 1)
                if _SHORTEST <= len(form) < _WIDTH and weight > best.get(form, (0,))[0]:
                    best[form] = weight, (part, self._lemma_pos_offset_map[lemma][part][0])
        return {form: sense for form, (_, sense) in best.items()}

    def hypernym_links(self) -> Iterator[tuple[Sense, Sense]]:
        """Each sense with each of its hypernyms. Making a Synset of every line would take ten times as long."""
        for part in "nv":
            for line in self._lines(f"data.{self._FILEMAP[part]}"):
                for offset in _HYPERNYM.findall(line.partition("|")[0]):
                    yield (part, int(line[:8])), (part, int(offset))

    def _inflections(self, part: str) -> Iterator[tuple[str, str]]:
        """Each form and its lemma: nltk's rules for finding a lemma, run backwards."""
        lemmas = dict.fromkeys(lemma for lemma in self.all_lemma_names(part) if lemma.isalpha())
        irregular = self._exception_map[part]
        for lemma in lemmas:
            yield lemma, lemma
        for ending, base in self.MORPHOLOGICAL_SUBSTITUTIONS[part]:
            forms = ((lemma.removesuffix(base) + ending, lemma) for lemma in lemmas if lemma.endswith(base))
            yield from ((form, lemma) for form, lemma in forms if form not in irregular)
        yield from ((form, lemma) for form, bases in irregular.items() for lemma in bases if lemma in lemmas)

    def _lines(self, file: str) -> list[str]:
        with self.open(file) as stream:
            return stream.read().splitlines()


def sense_table(folder: Path, progress: Progress) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The sorted word forms, the number of each one's sense, and pairs of a sense and one just above it."""
    if (root := installed(folder)) is None:
        _download(folder / "corpora" / "wordnet.zip", progress)
        root = installed(folder)
    progress.say("Preparing WordNet. This is done once.")
    reader = WordNetReader(root)
    numbers: dict[Sense, int] = {}
    commonest = sorted((form.encode(), sense) for form, sense in reader.commonest_senses().items())
    senses = [numbers.setdefault(sense, len(numbers)) for _, sense in commonest]
    links = [[numbers.setdefault(sense, len(numbers)) for sense in link] for link in reader.hypernym_links()]
    forms = np.array([form for form, _ in commonest], f"S{_WIDTH}")
    return forms, np.array(senses, np.int32), np.array(links, np.int32)


def installed(folder: Path) -> Any:
    """Where nltk can read WordNet: in its own data, in an earlier download to the folder, or the system's copy."""
    _allow(str(folder))
    for name in ("corpora/wordnet/", "corpora/wordnet.zip/wordnet/"):
        with suppress(LookupError, zipfile.BadZipFile):
            return nltk.data.find(name)
    for system in filter(None, (os.environ.get("WNSEARCHDIR"), *SYSTEM_FOLDERS)):
        if Path(system, "data.noun").is_file():
            _allow(system)
            return system
    return None


def _allow(folder: str) -> None:
    if folder not in nltk.data.path:  # nltk reads only under these
        nltk.data.path.append(folder)


def _download(target: Path, progress: Progress) -> None:
    progress.say(f"Downloading WordNet (11 MB) from {URL}")
    data = io.BytesIO()
    try:
        with requests.get(URL, stream=True, timeout=(5, 30)) as reply:
            reply.raise_for_status()
            for block in reply.iter_content(1 << 16):
                data.write(block)
                progress.step("Downloading WordNet", data.tell(), None)
                if data.tell() > _MAX_BYTES:
                    raise zipfile.BadZipFile
        with zipfile.ZipFile(data) as archive:
            archive.read("wordnet/data.noun")
    except (requests.RequestException, zipfile.BadZipFile, KeyError) as error:
        cause = "the reply is not WordNet"
        if isinstance(error, requests.RequestException):
            cause = "no connection" if error.response is None else f"HTTP {error.response.status_code}"
        raise AlphacutError(
            f"WordNet could not be downloaded: {cause}. Install your system's copy (Debian: wordnet-base), "
            f"or save {URL} as {target}."
        ) from error
    target.parent.mkdir(parents=True, exist_ok=True)
    with replacing(target) as stream:
        stream.write(data.getvalue())
