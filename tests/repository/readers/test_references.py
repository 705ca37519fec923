"""Bibliographies: every shape gives the same reference."""

import pytest

from repository.documents import Skipped

SHAPES = {
    "a.bib": r"""% A comment
@string{jm = "Journal of " # "Moss"}
@Article{k1, author = {M{\"u}ller, Ann and Gar\c con, Bo and others}, title = {{Moss} on \emph{walls}},
  journal = jm, year = 2021, doi = {https://doi.org/10.1/x}, keywords = {moss, walls},
  abstract = {It covers 5% of
     walls \& roofs.}}
""",
    "scopus.bib": """Scopus
EXPORT DATE: 1 May 2024

@ARTICLE{Müller2021,
author={Müller, Ann and Garçon, Bo},
title={Moss on walls},
journal={Journal of Moss},
year={2021},
doi={10.1/x},
abstract={It covers 5% of walls & roofs.},
author_keywords={moss;  walls},
funding_text 1={a},
note={a},
note={b},
}
""",
    "a.ris": """TY  - JOUR
AU  - Müller, Ann
AU  - Garçon, Bo
TI  - Moss on walls
T2  - Journal of Moss
PY  - 2021///
DO  - 10.1/x
AB  - It covers 5% of
walls & roofs.
KW  - moss
walls
ER  -
""",
    "a.nbib": """PMID- 12
DP  - 2021
TI  - Moss on
      walls
LID - e1 [pii]
LID - 10.1/x [doi]
AB  - It covers 5% of walls & roofs.
FAU - Müller, Ann
AU  - Müller A
FAU - Garçon, Bo
JT  - Journal of Moss
OT  - *moss
OT  - walls
""",
    "savedrecs.txt": """FN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Muller, A
   Garcon, B
AF Müller, Ann
   Garçon, Bo
TI Moss on
   walls
SO Journal of Moss
DE moss; walls
AB It covers 5% of walls & roofs.
PY 2021
DI 10.1/x
UT WOS:1
ER

EF
""",
    "tabs.txt": "PT\tAU\tTI\tSO\tDE\tID\tAB\tPY\tDI\n"
    "J\tMüller, Ann; Garçon, Bo\tMoss on walls\tJournal of Moss\tmoss; walls\t\t"
    "It covers 5% of walls & roofs.\t2021\t10.1/x\n",
    "scopus.csv": "Authors,Author full names,Title,Year,Source title,DOI,Abstract,Author Keywords,EID\n"
    'Müller A.; Garçon B.,"Müller, Ann (1234567); Garçon, Bo (7654321)",Moss on walls,2021,Journal of Moss,10.1/x,'
    "It covers 5% of walls & roofs.,moss; walls,2-s2.0-1\n",
    "scopus.txt": """Scopus
EXPORT DATE: 1 May 2024

Müller A., Garçon B.
AUTHOR FULL NAMES: Müller, Ann (1234567); Garçon, Bo (7654321)
1234567; 7654321
Moss on walls
(2021) Journal of Moss, 4 (2), pp. 1 - 9, Cited 2 times.
DOI: 10.1/x

ABSTRACT: It covers 5% of walls & roofs.
AUTHOR KEYWORDS: moss; walls
SOURCE: Scopus
""",
}


@pytest.mark.parametrize("name", SHAPES)
@pytest.mark.parametrize("as_saved_on_windows", [False, True])
def test_every_shape_gives_the_same_reference(read, name, as_saved_on_windows):
    twice = SHAPES[name] + SHAPES[name]
    if as_saved_on_windows:
        twice, name = "\ufeff" + twice.replace("\n", "\r\n"), name if name.endswith("csv") else "export.txt"
    found = read(name, twice)
    assert len({document.id for document in found}) == len(found) == 2
    for document in found:
        assert (document.type, document.title, document.date) == ("reference", "Moss on walls", "2021-01-01")
        assert document.text == "It covers 5% of walls & roofs.\n\nmoss; walls"
        assert {name: document.fields[name] for name in ("author", "journal", "doi", "keywords")} == {
            "author": ("Müller, Ann", "Garçon, Bo"),
            "journal": ("Journal of Moss",),
            "doi": ("10.1/x",),
            "keywords": ("moss", "walls"),
        }


@pytest.mark.parametrize(
    ("authors", "first"), [("Oak A., Elm B.C.", "Oak A."), ("Oak A, Elm BC.", "Oak A"), ("Oak, A., Elm, B.", "Oak, A.")]
)
def test_authors_parted_by_commas(read, authors, first):
    (document,) = read("a.csv", f'Authors,Title,Abstract,EID\n"{authors}",Moss,[No abstract available],1\n')
    assert (document.fields["author"][0], len(document.fields["author"]), document.text) == (first, 2, "")


def test_a_broken_entry_costs_no_other(read):
    first, broken, last = read("a.bib", "@book{a, title={One}}\n@book{b, title={Two}\n\n@book{c, title={Three}}\n")
    assert (first.id, last.title) == ("a", "Three")
    assert isinstance(broken, Skipped)
    assert broken.location.endswith("line 2")


def test_a_paper_takes_its_book_and_year_from_a_crossref(read):
    paper, _ = read("a.bib", "@inproceedings{a, title={Moss}, crossref={B}}\n@proceedings{b, title={Walls}, year=2003}")
    assert (paper.title, paper.date, paper.fields["journal"]) == ("Moss", "2003-01-01", ("Walls",))


def test_an_export_of_ieee_xplore(read):
    (found,) = read(
        "a.csv", "Document Title,Authors,Publication Title,Publication Year\nMoss,A. Ito; B. Roy,Walls,2003"
    )
    assert (found.type, found.title, found.fields["author"]) == ("reference", "Moss", ("A. Ito", "B. Roy"))
