"""The file that ties a collection to an index. It never holds credentials."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path

from repository.errors import AlphacutError
from repository.replacing import replacing

FORMAT = 1
"""Of this file, and of the indexes that alphacut creates."""
_FILE = "opensearch.json"


@dataclass(frozen=True)
class Link:
    urls: list[str]
    index: str
    identity: str = ""
    """The mark that alphacut gave the index on creating it. Empty for an index of the user's, which is only read."""
    owner: str = ""
    """Tells this machine's documents from those of the others that share the index."""
    text_field: str = ""
    title_field: str = ""
    url_field: str = ""

    def save(self, folder: Path) -> None:
        write_whole(folder / _FILE, {"format": FORMAT, **asdict(self)})


def link_of(folder: Path) -> Link | None:
    try:
        fields = json.loads((folder / _FILE).read_bytes())
        check_format(fields.pop("format"), f"The collection {folder.name}")
        return Link(**fields)
    except FileNotFoundError:
        return None
    except (ValueError, LookupError, TypeError) as error:
        raise AlphacutError(f"{folder / _FILE} is damaged. Delete the collection, and connect it again.") from error


def check_format(found: int, what: str) -> None:
    if found > FORMAT:
        raise AlphacutError(f"{what} has format {found}, and this alphacut reads up to {FORMAT}. Upgrade alphacut.")


def write_whole(path: Path, value: object) -> None:
    """Leaves the old JSON or the new, whenever the process dies."""
    with replacing(path) as stream:
        stream.write(json.dumps(value).encode())
        stream.flush()
        os.fsync(stream.fileno())
