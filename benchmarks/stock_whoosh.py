"""Times each of our pieces of the index beside the piece of Whoosh that it replaces."""

import io
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from whoosh import fields, index, query
from whoosh.analysis import SimpleAnalyzer

from benchmarks.harness import Row, main, median_time, records, speed_ratio, timed
from repository.batching import batched_by_size
from repository.documents import Document
from repository.index.whoosh.batch import analysed_batch
from repository.index.whoosh.inversion import SegmentBuilder
from repository.index.whoosh.segment_data import SegmentData
from repository.index.whoosh.snapshot import IndexSnapshot
from repository.queries import And, Phrase

_POSTS = 5000
_WORDS = "people", "time", "system"
_PHRASE = "one", "of", "the"


def measure(data: Path) -> Iterator[Row]:
    documents = [Document(each["id"], "", each["text"]) for each in records(data / "newsgroups.jsonl.gz")[:_POSTS]]
    file = io.BytesIO()
    with tempfile.TemporaryDirectory() as folder:
        stock = index.create_in(folder, fields.Schema(text=fields.TEXT(analyzer=SimpleAnalyzer())))
        theirs = timed(lambda: _write_stock(stock, documents), time.process_time)
        ours = timed(lambda: _write_ours(file, documents), time.process_time)
        yield speed_ratio(f"Analysing and inverting {_POSTS:,} posts", ours, "Whoosh", theirs, 2)

        segment = SegmentData(file.getbuffer())
        with stock.searcher() as searcher:
            theirs = median_time(lambda: list(searcher.postings("text", "the").items_as("positions")))
            terms = segment.first_terms(np.array(segment.words.exactly("the")))
            ours = median_time(lambda: [segment.read(name, terms) for name in ("docs", "counts", "positions")])
            yield speed_ratio('Reading the postings and positions of "the"', ours, "Whoosh", theirs, 2)

            both = query.And([query.Term("text", word) for word in _WORDS])
            for work, asked, stock_query in (
                ("Scoring one word", Phrase(_PHRASE[-1:]), query.Term("text", _PHRASE[-1])),
                ("Matching three words", And(tuple(Phrase((word,)) for word in _WORDS)), both),
                ("Matching a phrase", Phrase(_PHRASE), query.Phrase("text", list(_PHRASE))),
            ):
                theirs = median_time(lambda asked=stock_query: searcher.search(asked, limit=None))
                # A new snapshot each time, since one remembers its answers.
                ours = median_time(lambda asked=asked: IndexSnapshot({"posts": segment}, ()).search(asked))
                yield speed_ratio(work, ours, "Whoosh", theirs, 2)


def _write_stock(stock: index.Index, documents: list[Document]) -> None:
    with stock.writer(limitmb=256) as writer:
        for document in documents:
            writer.add_document(text=document.text)


def _write_ours(file: io.BytesIO, documents: list[Document]) -> None:
    builder = SegmentBuilder()
    for batch in batched_by_size(documents, lambda document: len(document.text), 1_000_000):
        builder.add(
            analysed_batch(batch).stored_as(range(builder.count, builder.count + len(batch)), [""] * len(batch))
        )
    builder.write(file)


if __name__ == "__main__":
    main(measure)
