"""The real OpenSearch that ALPHACUT_TEST_OPENSEARCH names, for tests. `.ci/opensearch start` runs one."""

import json
import os
import secrets
from contextlib import contextmanager
from pathlib import Path

import pytest
import requests

from repository.index.opensearch.link import IndexLink
from repository.progress import SILENT

URLS = os.environ.get("ALPHACUT_TEST_OPENSEARCH", "").split(",")
RELEASE_1 = json.loads((Path(__file__).parent / "index/opensearch/release-1.json").read_bytes())
"""The settings, mapping and records of an index that release 1 wrote, and its link file."""


def ask(method, path, body=None):
    return requests.request(method, f"{URLS[0]}/{path}", json=body, timeout=60).json()


def connect(index, name="default", shards=None, urls=URLS, **fields):
    from repository import connecting

    return connecting.connect(name, IndexLink(urls, index, **fields), shards, SILENT)


def restore_release_1(index):
    aliases = {f"{index}-{RELEASE_1['link']['identity']}": {}}
    ask("PUT", index, {"settings": RELEASE_1["settings"], "mappings": RELEASE_1["mappings"], "aliases": aliases})
    for record_id, record in RELEASE_1["documents"].items():
        ask("PUT", f"{index}/_doc/{record_id}?refresh=true", record)


@contextmanager
def unused_index():
    if not URLS[0]:
        pytest.skip("needs OpenSearch: see .ci/opensearch")
    name = f"test-{secrets.token_hex(4)}"
    yield name
    ask("DELETE", f"{name}*")
