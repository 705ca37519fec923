"""Lets tests of queries run on both kinds of collection."""

import pytest

from tests.repository import cluster


@pytest.fixture(params=["embedded", "opensearch"])
def either_index(request, home):
    """Makes the default collection an embedded one, then one in a real OpenSearch."""
    if request.param == "embedded":
        yield
        return
    with cluster.unused_index() as index:
        cluster.connect(index, shards=2)
        yield
