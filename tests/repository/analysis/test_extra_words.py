import random

from repository.analysis.analyser import CONTINUES, TITLE, analyse
from repository.analysis.extra_words import analysed_with_extras, grouped_numbers
from repository.documents import Document


def test_the_numbers_that_are_indexed_are_those_that_a_search_of_the_text_finds():
    chance = random.Random(0)
    pieces = ["1", "27", "750", "000", "4096", ",", ",", ".", "'", "\u00a0", " ", "km", "\n"]
    texts = ["".join(chance.choices(pieces, k=30)) for _ in range(3000)]
    *_, (_, extras, _) = analysed_with_extras([Document("", "", text, language="en") for text in texts])
    wanted = [number for text in texts for _, number in grouped_numbers(text)]
    assert len(wanted) > 100
    assert [extras.folded[sense] for sense in extras.senses[extras.words["flags"] & TITLE == 0]] == wanted


def test_a_word_without_spaces_ends_at_a_gap_and_at_the_end_of_its_document():
    documents = [Document("", "", text, language="zh") for text in ("中国", "中", "国", "中 国", "中x国")]
    assert (analyse(documents).words["flags"] & CONTINUES).nonzero()[0].tolist() == [1]
