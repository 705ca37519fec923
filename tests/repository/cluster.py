"""The real OpenSearch that ALPHACUT_TEST_OPENSEARCH names, for tests. `.ci/opensearch start` runs one."""

import os
import secrets
from contextlib import contextmanager

import pytest
import requests

from repository.index.opensearch.link import Link
from repository.progress import SILENT

URLS = os.environ.get("ALPHACUT_TEST_OPENSEARCH", "").split(",")


def ask(method, path, body=None):
    return requests.request(method, f"{URLS[0]}/{path}", json=body, timeout=60).json()


def connect(index, name="default", shards=None, **fields):
    from repository.index.opensearch import connecting

    return connecting.connect(name, Link(URLS, index, **fields), shards, SILENT)


@contextmanager
def unused_index():
    if not URLS[0]:
        pytest.skip("needs OpenSearch: see .ci/opensearch")
    name = f"test-{secrets.token_hex(4)}"
    yield name
    ask("DELETE", f"{name}*")
