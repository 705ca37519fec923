"""Segments written in bulk read the same, through Whoosh's public API, as those that Whoosh writes itself."""

import random

from whoosh import analysis, fields, formats, query
from whoosh.codec.whoosh3 import W3Codec, W3Segment
from whoosh.filedb.filestore import FileStorage, RamStorage
from whoosh.reading import SegmentReader as StockReader
from whoosh.searching import Searcher

from repository.documents import Document
from repository.index.whoosh.postings import SegmentBuilder, prepare
from repository.index.whoosh.whoosh_format import SegmentReader


def test_equal_to_stock_whoosh(tmp_path):
    chance = random.Random(0)
    words = ["".join(chance.choices("abcdeжλ", k=chance.randint(1, 6))) for _ in range(3000)]
    rarity = [1 / rank for rank in range(1, len(words) + 1)]

    def text(size):
        return " ".join(chance.choices(words, rarity, k=size))

    documents = [Document(str(n), text(n % 4), text(chance.randint(0, 80)), language="en") for n in range(400)]
    counted = fields.FieldType(formats.Frequency(), analysis.SpaceSeparatedTokenizer())
    schema = fields.Schema(all=counted, title=counted)
    stock = RamStorage().create_index(schema)
    with stock.writer() as writer:
        for document in documents:
            writer.add_document(all=f"{document.title} {document.text}", title=document.title)

    builder = SegmentBuilder()
    for start in range(0, len(documents), 150):
        batch = documents[start : start + 150]
        builder.add(range(start, start + len(batch)), prepare(batch))
    paths = tmp_path / "words_a.trm", tmp_path / "words_a.pst"
    with paths[0].open("wb") as terms_file, paths[1].open("wb") as postings_file:
        builder.write(terms_file, postings_file)

    ours = StockReader(FileStorage(str(tmp_path)), schema, W3Segment(W3Codec(), "words", len(documents), "a"))
    bulk = SegmentReader(*(path.open("rb") for path in paths))
    with Searcher(ours) as our_searcher, stock.searcher() as searcher:
        theirs = searcher.reader()
        for field in schema.names():
            terms = list(theirs.lexicon(field))
            assert list(ours.lexicon(field)) == terms
            assert bulk.starting(field, "ж") == [term.decode() for term in theirs.expand_prefix(field, "ж")]
            for term in terms:
                expected = _postings(theirs, field, term)
                assert _postings(ours, field, term) == expected
                assert list(zip(*bulk.postings(field, [term.decode()]), strict=True)) == expected
                assert _statistics(ours, field, term) == _statistics(theirs, field, term)
        assert not bulk.has("all", "absent")
        asked = query.And([query.Term("all", words[1]), query.Prefix("title", "a")])
        assert list(our_searcher.docs_for_query(asked)) == list(searcher.docs_for_query(asked)) != []
    bulk.close()


def _postings(reader, field, term):
    matcher, found = reader.postings(field, term), []
    while matcher.is_active():
        found.append((matcher.id(), matcher.weight()))
        matcher.next()
    return found


def _statistics(reader, field, term):
    info = reader.term_info(field, term)
    return info.weight(), info.doc_frequency(), info.max_weight(), info.min_id(), info.max_id()
