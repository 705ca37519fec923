"""The file that ties a collection to an index. It never holds credentials."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path

from repository.errors import AlphacutError, check_format
from repository.replacing import replacing

_FORMAT = 2
_FILE = "opensearch.json"


@dataclass(frozen=True)
class IndexLink:
    urls: list[str]
    index: str
    identity: str = ""
    """What alphacut wrote in the mapping on creating the index. Empty for a foreign index, which is only read."""
    owner: str = ""
    """Tells this machine's documents from those of the others that share the index."""
    text_field: str = ""
    title_field: str = ""
    url_field: str = ""
    date_field: str = ""

    @property
    def write_alias(self) -> str:
        return f"{self.index}-{self.identity}"

    def save(self, folder: Path) -> None:
        write_json(folder / _FILE, {"format": _FORMAT, **asdict(self)})


def link_of(folder: Path) -> IndexLink | None:
    """The collection's link to an index, or None if it is kept in its folder."""
    try:
        fields = json.loads((folder / _FILE).read_bytes())
        check_format(fields.pop("format"), _FORMAT, f"The collection {folder.name}")
        return IndexLink(**fields)
    except FileNotFoundError:
        return None
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise AlphacutError(f"{folder / _FILE} is damaged. Delete the collection, and connect it again.") from error


def write_json(path: Path, value: object) -> None:
    """Replaces the file atomically and durably."""
    with replacing(path) as stream:
        stream.write(json.dumps(value).encode())
        stream.flush()
        os.fsync(stream.fileno())
