"""Recognises the text in pictures of pages, in their own language and whichever way up they are."""

import hashlib
import json
import os
import re
import statistics
import subprocess
from dataclasses import dataclass
from functools import cache

import turbohtml

from repository.analysis.analyser import analysed_words
from repository.documents import Document
from repository.errors import UnreadableError
from repository.readers.ocr import PageCache
from repository.readers.pdf.pdf_pages import Line

# Tesseract's models by script, each after the ISO 639-1 code of its language.
_SCRIPTS = {
    "Latin": "en:eng de:deu fr:fra es:spa it:ita pt:por ca:cat nl:nld sv:swe da:dan no:nor nb:nor nn:nor fi:fin pl:pol "
    "cs:ces sk:slk sl:slv hr:hrv hu:hun ro:ron tr:tur et:est lv:lav lt:lit eu:eus gl:glg ga:gle is:isl id:ind vi:vie",
    "Cyrillic": "ru:rus uk:ukr bg:bul sr:srp be:bel mk:mkd",
    "Greek": "el:ell",
    "Arabic": "ar:ara fa:fas ur:urd",
    "Hebrew": "he:heb",
    "Devanagari": "hi:hin mr:mar ne:nep",
    "Bengali": "bn:ben",
    "Tamil": "ta:tam",
    "Thai": "th:tha",
    "Han": "zh:chi_tra zh:chi_sim",
    "Japanese": "ja:jpn",
    "Korean": "ko:kor",
}
_MODELS = [(script, *pair.split(":")) for script, pairs in _SCRIPTS.items() for pair in pairs.split()]
_SCRIPT_ALIASES = {"Hangul": "Korean", "Katakana": "Japanese", "Hiragana": "Japanese"}
_FIND_SCRIPT, _ANY_WAY_UP, _UPRIGHT = "0", "1", "3"  # Tesseract's page segmentation modes
_SURE, _NOISE = 75, 45  # confidences, of 100
_MIN_SAMPLE, _MAX_SAMPLE = 60, 5000  # characters from which a language is told
_PAGE_SECONDS = 90
_SPACE_IN_CJK = re.compile("(?<=[\u3000-\u9fff]) (?=[\u3000-\u9fff])")


@dataclass(frozen=True)
class _Reading:
    lines: list[Line]
    confidence: float


class Recogniser:
    """Reads the pages of one document. Threads may share it."""

    def __init__(self, cache: PageCache, known_text: str = "") -> None:
        self._cache = cache
        if not (installed := installed_models()):
            raise UnreadableError("Tesseract has no language installed")
        self._model = _model_for(known_text) or ("eng" if "eng" in installed else installed[0])

    def lines(self, picture: bytes, page: int = 0) -> list[Line] | None:
        """The lines of a picture file, or None past the last page of a TIFF."""
        key = f"{hashlib.sha256(picture).hexdigest()}-{page}"
        if (kept := self._cache.get(key)) is not None:
            return [Line(*line) for line in json.loads(kept)]
        if (reading := self._read(picture, page)) is None:
            return None
        self._cache.put(key, json.dumps(reading.lines))
        return reading.lines

    def _read(self, picture: bytes, page: int) -> _Reading | None:
        model, mode = self._model, _UPRIGHT
        if (reading := _recognise(picture, page, model, mode)) is None:
            return None
        if reading.confidence < _SURE and (layout := _layout(picture, page, model)) not in (None, (model, mode)):
            assert layout
            if (other := _recognise(picture, page, *layout)) and other.confidence > reading.confidence:
                reading, (model, mode) = other, layout
        own = _model_for("\n".join(line.text for line in reading.lines))
        if own and own != model and (other := _recognise(picture, page, own, mode)):
            reading, model = max((other, own), (reading, model), key=lambda tried: tried[0].confidence)
        if reading.confidence >= _SURE:
            self._model = model
        return reading


def _layout(picture: bytes, page: int, model: str) -> tuple[str, str] | None:
    """The model and the mode that a page's script and orientation call for, if Tesseract can tell them."""
    report = _run(picture, page, "--psm", _FIND_SCRIPT).stdout.decode(errors="replace")
    if not (found := re.search(r"(?s)Rotate: (\d+).*Script: (\w+)", report)):
        return None
    script = _SCRIPT_ALIASES.get(found[2], found[2])
    models = [name for its_script, _, name in _MODELS if its_script == script and name in installed_models()]
    return model if model in models or not models else models[0], _UPRIGHT if found[1] == "0" else _ANY_WAY_UP


def _recognise(picture: bytes, page: int, model: str, mode: str) -> _Reading | None:
    done = _run(picture, page, "-l", model, "--psm", mode, "-c", "tessedit_create_hocr=1")
    if done.returncode:
        raise UnreadableError(f"Tesseract failed: {done.stderr.decode(errors='replace').strip()[-200:]}")
    tree = turbohtml.parse(done.stdout, encoding="utf-8")
    if tree.select_one(".ocr_page") is None:
        return None
    lines, confidences = [], []
    for line in tree.select(".ocr_par > span"):
        words = line.select(".ocrx_word")
        own = [_measure(word, "x_wconf") for word in words]
        confidences += own
        text = _SPACE_IN_CJK.sub("", " ".join(word.text.strip() for word in words))
        if own and statistics.mean(own) >= _NOISE and any(map(str.isalnum, text)):
            lines.append(Line(text, _measure(line, "x_size")))
    return _Reading(lines, statistics.mean(confidences or [0]))


def _measure(node: turbohtml.Element, name: str) -> float:
    found = re.search(rf"{name} ([\d.]+)", node.attr("title") or "")
    return float(found[1]) if found else 0


def _run(picture: bytes, page: int, *options: str) -> subprocess.CompletedProcess[bytes]:
    """The picture goes through a pipe, so that no page is left in a temporary file."""
    command = ["tesseract", "stdin", "stdout", "-c", f"tessedit_page_number={page}", *options]
    environment = {**os.environ, "OMP_THREAD_LIMIT": "1"}  # its own threads mostly wait for each other
    try:
        return subprocess.run(command, input=picture, capture_output=True, env=environment, timeout=_PAGE_SECONDS)
    except subprocess.TimeoutExpired as error:
        raise UnreadableError(f"Tesseract did not finish a page in {_PAGE_SECONDS} s") from error


def _model_for(text: str) -> str:
    """The installed model for a text's language, or empty."""
    if len(text) < _MIN_SAMPLE or len(installed_models()) == 1:
        return ""
    (document,), _ = analysed_words([Document("", "", text[:_MAX_SAMPLE])])
    models = [name for _, language, name in _MODELS if language == document.language and name in installed_models()]
    return "+".join(models)


@cache
def installed_models() -> list[str]:
    listed = subprocess.run(["tesseract", "--list-langs"], capture_output=True, text=True).stdout
    return [name for name in listed.splitlines()[1:] if name != "osd"]
