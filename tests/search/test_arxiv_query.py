import pytest

from repository.errors import UsageError
from search.engines.arxiv_query import arxiv_query


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("mercury", "all:mercury"),
        ("mercury -planet toxic", "(all:mercury ANDNOT all:planet) AND all:toxic"),
        ("mercury -planet -venus", "(all:mercury ANDNOT all:planet) ANDNOT all:venus"),
        ("a OR b AND NOT c d", "((all:a OR all:b) ANDNOT all:c) AND all:d"),
        ("-planet mercury", "all:mercury ANDNOT all:planet"),
        ("a -(b OR(c -d e))", "all:a ANDNOT (all:b OR ((all:c ANDNOT all:d) AND all:e))"),
        ("ti:(fuzzy c-means clustering)", "ti:(fuzzy c-means clustering)"),
        ('x -abs:(a -b AND "c d")', 'all:x ANDNOT abs:((a ANDNOT b) AND "c d")'),
        ("doi:10.1/x", "doi:10.1/x"),
        ("doi:10.1/S01(05)6 SU(2)", 'doi:"10.1/S01(05)6" AND all:"SU(2)"'),
        ("au: lee title:tin", "au:lee AND title:tin"),
        ("lastUpdatedDate:[2020 TO 2021] ORBIT", "lastUpdatedDate:[2020 TO 2021] AND all:ORBIT"),
        ('a) - () "" (b "c OR', "all:a AND (all:b AND all:c)"),
    ],
)
def test_a_query_is_bracketed_from_the_left(typed, sent):
    assert arxiv_query(typed) == sent


@pytest.mark.parametrize("typed", ["-planet", "a OR -b", "-a OR b", "a (-b)", "( )", "(" * 5000 + "a"])
def test_what_arxiv_cannot_be_asked_is_refused(typed):
    with pytest.raises(UsageError):
        arxiv_query(typed)
