"""Writes and reads Whoosh segments in bulk. The only module that knows Whoosh's file format and private API.

Whoosh's writer spends several Python calls on each posting. This one makes the same files from arrays, with each
term's postings in one uncompressed block, and Whoosh's own readers read them.
"""

import pickle
import struct
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain, pairwise, repeat, takewhile
from typing import BinaryIO

import numpy as np
from whoosh.codec.whoosh3 import WHOOSH3_HEADER_MAGIC, W3Codec, W3TermsReader
from whoosh.filedb.structfile import StructFile
from whoosh.formats import Frequency

MAX_IN_SEGMENT = 0xFFFF  # document numbers and counts are pickled in two bytes

_SHORT = np.dtype([("opcode", "S1"), ("value", "<u2")])
# A block is a length and two pickles: (count, last id, top weight, 0, 0, 0) and (id gaps, weights, None).
_BLOCK = np.dtype([("magic", "S4"), ("length", ">i4"), ("open", "S1"), ("summary", _SHORT, 3), ("rest", "S10")])
_REST, _BETWEEN, _END = b"K\0K\0K\0t.((", b"t(", b"tNt."
_TERM = np.dtype(
    [
        *[("inlined", "u1"), ("weight", ">f4"), ("count", ">u4"), ("lengths", ">u2"), ("top", ">f4")],
        *[("first", ">u4"), ("last", ">u4"), ("offset", ">i8"), ("size", ">i4")],
    ]
)
_TABLE_START = b"HSH3\1" + bytes(8)  # keys are hashed by CRC-32
_TABLES = 256
_FORMAT = Frequency()


@dataclass(frozen=True)
class Field:
    """Terms in order, and their postings end to end: `sizes[i]` documents, ascending, for term i."""

    name: str
    terms: list[str]
    sizes: np.ndarray
    documents: np.ndarray
    weights: np.ndarray


@dataclass(frozen=True)
class Aliases:
    """A field whose terms, in order, share the postings of the first field's terms at `targets`."""

    name: str
    terms: list[str]
    targets: np.ndarray


def write_segment(terms_file: BinaryIO, postings_file: BinaryIO, fields: Sequence[Field], aliases: Aliases) -> None:
    records = [_write_postings(postings_file, field) for field in fields]
    records.append(records[0][aliases.targets])
    every: list[Field | Aliases] = [*fields, aliases]
    keys: list[bytes] = []
    for number, field in enumerate(every):
        keys += map(struct.pack("!H", number).__add__, map(str.encode, field.terms))
    fieldmap = {field.name: number for number, field in enumerate(every)}
    _write_terms(terms_file, keys, np.concatenate(records, dtype=_TERM), fieldmap)


def _write_postings(file: BinaryIO, field: Field) -> np.ndarray:
    """Returns the record that the term index holds for each term."""
    terms = np.zeros(len(field.terms), _TERM)
    if not field.terms:
        return terms
    bounds = np.concatenate(([0], np.cumsum(field.sizes)))
    starts = bounds[:-1]
    sizes = _BLOCK.itemsize + len(_BETWEEN + _END) + 2 * _SHORT.itemsize * field.sizes
    terms["weight"] = np.add.reduceat(field.weights, starts, dtype=np.int64)
    terms["top"] = np.maximum.reduceat(field.weights, starts)
    terms["count"], terms["first"], terms["last"] = (
        field.sizes,
        field.documents[starts],
        field.documents[bounds[1:] - 1],
    )
    terms["offset"], terms["size"] = file.tell() + np.cumsum(sizes) - sizes, sizes

    blocks = np.empty(len(terms), _BLOCK)
    blocks["magic"], blocks["open"], blocks["rest"] = WHOOSH3_HEADER_MAGIC, pickle.MARK, _REST
    blocks["length"] = 8 - sizes  # what follows it, negated to say that this block is the term's last
    blocks["summary"] = _shorts(np.column_stack((terms["count"], terms["last"], terms["top"])))
    gaps = np.ediff1d(field.documents, to_begin=field.documents[:1])
    gaps[starts] = field.documents[starts]

    def pieces(values: np.ndarray) -> Iterator[bytes]:
        data = _shorts(values).tobytes()
        return (data[start:end] for start, end in pairwise((bounds * _SHORT.itemsize).tolist()))

    parts = zip(_each(blocks), pieces(gaps), repeat(_BETWEEN), pieces(field.weights), repeat(_END))
    file.writelines(map(b"".join, parts))
    return terms


def _write_terms(file: BinaryIO, keys: list[bytes], terms: np.ndarray, fieldmap: dict[str, int]) -> None:
    lengths = np.full((len(keys), 2), _TERM.itemsize, ">i4")
    lengths[:, 0] = np.fromiter(map(len, keys), np.int32, len(keys))
    positions = len(_TABLE_START) + np.concatenate(([0], np.cumsum(lengths.sum(axis=1) + 8)))
    file.write(_TABLE_START)
    file.writelines(map(b"".join, zip(_each(lengths.ravel().view("V8")), keys, _each(terms), strict=True)))

    hashes = np.fromiter(map(zlib.crc32, keys), np.int64, len(keys))
    table = hashes % _TABLES
    sizes = 2 * np.bincount(table, minlength=_TABLES)
    starts = np.cumsum(sizes) - sizes
    slots = np.zeros(sizes.sum(), [("hash", ">u4"), ("position", ">i8")])
    waiting, probe = np.arange(len(keys)), hashes // _TABLES
    while len(waiting):  # linear probing, with every key that has no slot yet taking one step at once
        slot = starts[table[waiting]] + probe % sizes[table[waiting]]
        free = slots["position"][slot] == 0
        slots["position"][slot[free]] = positions[waiting[free]]
        placed = slots["position"][slot] == positions[waiting]
        slots["hash"][slot[placed]] = hashes[waiting[placed]]
        waiting, probe = waiting[~placed], probe[~placed] + 1
    directory = np.empty(_TABLES, [("position", ">i8"), ("size", ">i4")])
    directory["position"], directory["size"] = positions[-1] + starts * slots.itemsize, sizes
    extras = pickle.dumps({"fieldmap": fieldmap, "indextype": "I", "indexlen": len(keys)}, 2)
    extras += positions[:-1].astype(">u4").tobytes()
    file.writelines((slots.tobytes(), directory.tobytes(), extras, struct.pack("!i", len(extras))))


def _shorts(values: np.ndarray) -> np.ndarray:
    pickled = np.empty(values.shape, _SHORT)
    pickled["opcode"], pickled["value"] = pickle.BININT2, values
    return pickled


def _each(records: np.ndarray) -> list[bytes]:
    return records.view(f"V{records.itemsize}").tolist()


class SegmentReader:
    """Whoosh's reader of one segment's terms and postings. It closes the files that it is given."""

    def __init__(self, terms_file: BinaryIO, postings_file: BinaryIO) -> None:
        terms_file.seek(0)
        with ExitStack() as if_damaged:
            terms, postings = (StructFile(if_damaged.enter_context(file)) for file in (terms_file, postings_file))
            self._reader = W3TermsReader(W3Codec(), terms, None, postings)
            if_damaged.pop_all()

    def has(self, field: str, term: str) -> bool:
        return (field, term.encode()) in self._reader

    def starting(self, field: str, prefix: str) -> list[str]:
        """The field's terms that start with the prefix."""
        start = prefix.encode()
        found = takewhile(lambda at: at[0] == field and at[1].startswith(start), self._reader.terms_from(field, start))
        return [term.decode() for _, term in found]

    def postings(self, field: str, terms: Iterable[str]) -> tuple[np.ndarray, np.ndarray]:
        """The documents that hold each term, and how often, end to end. The field must have the terms."""
        gaps, weights = [], []
        for term in terms:
            matcher = self._reader.matcher(field, term.encode(), _FORMAT)
            matcher._read_data()
            gaps.append(matcher._data[0])
            weights.append(matcher._data[1])
        sizes = np.fromiter(map(len, gaps), np.intp, len(gaps))
        running = np.cumsum(np.fromiter(chain([0], *gaps), np.intp, sizes.sum() + 1))
        documents = running[1:] - np.repeat(running[np.cumsum(sizes) - sizes], sizes)
        return documents, np.fromiter(chain(*weights), np.intp, len(documents))

    def close(self) -> None:
        self._reader.close()
