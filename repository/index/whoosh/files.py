"""Names the files of the index as Whoosh does, without the time that it takes to load."""

from pathlib import Path

INDEX_NAME = "MAIN"


def segment_file(folder: Path, name: str) -> Path:
    return folder / f"{INDEX_NAME}_{name}.arr"


def contents_file(folder: Path, generation: int) -> Path:
    return folder / f"_{INDEX_NAME}_{generation}.toc"
