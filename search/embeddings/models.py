"""Finds an embedding model's files, in a folder or on the Hugging Face hub, and reads how it is to be used."""

import json
import logging
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from repository.errors import AlphacutError

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
MAX_TOKENS = 256
"""In a passage. A longer one blurs its subjects, and costs more for each token."""
TOKENIZER = "tokenizer.json"

_EXTRA = ("huggingface_hub", "onnxruntime", "tokenizers")
_PREFERRED_WEIGHTS = ("model_quantized.onnx", "model_quint8_avx2.onnx", "model.onnx")  # these run on any processor
_POOLING, _PROMPTS = "1_Pooling/config.json", "config_sentence_transformers.json"
_LENGTH, _MODULES = "sentence_bert_config.json", "modules.json"
_POOLING_FLAGS = {"cls": "cls_token", "lasttoken": "lasttoken", "max": "max_tokens"}


@dataclass(frozen=True)
class ModelFiles:
    """A model's folder, with what its Sentence Transformers files state."""

    folder: Path
    weights: Path
    pooling: str
    query_prompt: str
    passage_prompt: str
    max_tokens: int
    has_dense_layer: bool


def require_extra() -> None:
    if not all(map(find_spec, _EXTRA)):
        raise AlphacutError("The embedding extra is not installed. In a clone, run: uv tool install '.[embedding]'")


def full_name(typed: str, start: Path = Path()) -> str:
    """The absolute path of a folder, or else a hub name. No name is the default model."""
    path = start / os.path.expanduser(typed)  # noqa: PTH111 (Path's can raise)
    if not typed or (_HUB_NAME.fullmatch(typed) and not path.exists()):
        return typed or DEFAULT_MODEL
    return os.path.abspath(path)  # noqa: PTH100 (a link may come to point elsewhere)


def model_folder(name: str) -> Path:
    """The folder of the model with this `full_name`. One from the hub is downloaded the first time."""
    require_extra()
    return Path(name) if Path(name).is_absolute() else _from_hub(name)


def read_model(folder: Path) -> ModelFiles:
    if not folder.is_dir():
        raise AlphacutError(f"There is no model folder {folder}.")
    weights = _weights_in(folder)
    if weights is None or not (folder / TOKENIZER).is_file():
        advice = f" {_how_to_export(str(folder))}" if (folder / "config.json").exists() else ""
        raise AlphacutError(f"{folder} is no model folder: it needs {TOKENIZER} and model.onnx.{advice}")
    try:
        pooling, prompts = _stated(folder / _POOLING), _stated(folder / _PROMPTS).get("prompts") or {}
        flagged = (mode for mode, flag in _POOLING_FLAGS.items() if pooling.get(f"pooling_mode_{flag}"))
        return ModelFiles(
            folder,
            folder / weights,
            str(pooling.get("pooling_mode") or next(flagged, "mean")),
            prompts.get("query") or "",
            prompts.get("document") or prompts.get("passage") or "",
            min(_stated(folder / _LENGTH).get("max_seq_length") or MAX_TOKENS, MAX_TOKENS),
            any(module["type"].endswith(".Dense") for module in _stated(folder / _MODULES)),
        )
    except (ValueError, TypeError, AttributeError, KeyError) as error:
        raise AlphacutError(f"A JSON file of the model in {folder} is malformed: {error}") from None


def _stated(path: Path) -> Any:
    return json.loads(path.read_bytes()) if path.is_file() else {}


def _weights_in(folder: Path) -> str | None:
    found = (path for pattern in ("*.onnx", "onnx/*.onnx") for path in folder.glob(pattern))
    return _best_weights(path.relative_to(folder).as_posix() for path in found)


def _best_weights(paths: Iterable[str]) -> str | None:
    """The ONNX file to use: a quantised one if there is one, since it is several times as fast."""
    by_name = {path.removeprefix("onnx/"): path for path in sorted(paths) if re.fullmatch(r"(onnx/)?[^/]+\.onnx", path)}
    return next((by_name[name] for name in (*_PREFERRED_WEIGHTS, *by_name) if name in by_name), None)


def _from_hub(name: str) -> Path:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    import huggingface_hub as hub

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        cached = hub.try_to_load_from_cache(name, TOKENIZER)
        if isinstance(cached, str) and _weights_in(Path(cached).parent):
            return Path(cached).parent
        files = hub.list_repo_files(name)
        if (weights := _best_weights(files)) is None or TOKENIZER not in files:
            raise AlphacutError(f"{name} on huggingface.co lacks an ONNX file or {TOKENIZER}. {_how_to_export(name)}")
        for file in files:  # large weights go on in a second file, such as model.onnx_data
            if file.startswith(weights) or file in (_POOLING, _PROMPTS, _LENGTH, _MODULES):
                hub.hf_hub_download(name, file)
        return Path(hub.hf_hub_download(name, TOKENIZER)).parent  # last, so that it shows the rest to be there
    except AlphacutError:
        raise
    except Exception as error:  # the hub's client and its transport share no base class
        reason = str(error).strip().partition("\n")[0]
        raise AlphacutError(
            f"{name} is no folder here, and could not be downloaded from huggingface.co ({reason}). "
            "--model takes a hub name or a folder."
        ) from None


def _how_to_export(name: str) -> str:
    command = f"uvx --from 'optimum-onnx[onnxruntime]' --with sentence-transformers optimum-cli export onnx -m {name}"
    return f"Choose an ONNX build of it, or export it with: {command} FOLDER\nThen use: --model FOLDER"
