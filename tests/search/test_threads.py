"""Conversations, in a collection and among loose documents."""

from contextlib import closing

import pytest

from repository.catalog import open_collection
from repository.errors import AlphacutError
from search.query.lookup import look_up
from search.query.result_reader import ResultReader
from search.query.result_set import results_of_documents
from search.query.threads import conversation, thread_keys
from tests.repository.filling import put
from tests.search.mailbox import CONVERSATION, MESSAGES

pytestmark = pytest.mark.usefixtures("either_index")


@pytest.mark.parametrize("name", [*CONVERSATION, "<late@mail>"])
def test_any_member_gives_the_whole_conversation_in_order(name):
    put(MESSAGES)
    with closing(open_collection("default")) as collection:
        assert [entry.id for entry in look_up(collection, f"thread:{name}", 10).entries] == CONVERSATION


def test_a_thread_combines_with_words_and_a_limit():
    put(MESSAGES)
    with closing(open_collection("default")) as collection:
        assert [entry.id for entry in look_up(collection, "thread:late -steel", 3).entries] == [
            "first",
            "second",
            "bare",
        ]
        with pytest.raises(AlphacutError, match="no document nothing"):
            look_up(collection, "thread:nothing", 3)


def test_depths_and_attachments():
    items = conversation(ResultReader(results_of_documents(MESSAGES)), 0)
    assert [item.entry.id for item in items] == CONVERSATION
    assert [(item.depth, item.is_attachment) for item in items] == [(0, 0), (1, 0), (2, 1), (1, 0), (2, 0)]


def test_thread_keys():
    assert thread_keys(results_of_documents(MESSAGES).entries) == ["0", "0", "0", "0", "0", "5", "6"]
