"""What all the commands share."""

import pytest


@pytest.mark.parametrize(
    ("arguments", "option"),
    [
        ("search -c a -c b x", "--collection"),
        ("search x --limit=1 --limit 2", "--limit"),
        ("status --collection a -cb", "--collection"),
    ],
)
def test_a_repeated_single_valued_option_is_refused(alphacut, arguments, option):
    assert f"{option} takes one value" in alphacut(*arguments.split(), code=2).stderr


def test_flags_lists_and_query_words_may_repeat(alphacut):
    arguments = "search --json --json --ignore a --ignore b -- -c -c"
    assert "no collection named default" in alphacut(*arguments.split(), code=1).stderr


def test_an_option_in_a_pasted_query_gets_advice(alphacut):
    assert "-i. If it is part of the query, put --" in alphacut("search", "git", "rebase", "-i", code=2).stderr
    assert "query" not in alphacut("status", "-i", code=2).stderr
