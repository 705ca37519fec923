"""The roles that the docs name are enough, by a proxy that checks them as the security plugin does."""

import re
from fnmatch import fnmatch
from pathlib import Path

import pytest
import requests
import yaml

from repository import upkeep
from repository.errors import AlphacutError
from repository.progress import SILENT
from tests.repository import cluster
from tests.repository.filling import found
from tests.web_server import Answer, Server

ROLES = yaml.safe_load(re.search(r"```yaml(.*?)```", Path("docs/opensearch.md").read_text("utf-8"), re.DOTALL)[1])
ON_CLUSTER = {
    "POST /_search/scroll": ["indices:data/read/scroll"],
    "DELETE /_search/scroll": ["indices:data/read/scroll/clear"],
    "GET /_cluster/health/*": ["cluster:monitor/health"],
    "POST /*/_msearch": ["indices:data/read/msearch"],
    "POST /*/_bulk": ["indices:data/write/bulk"],
}
ON_INDEX = {
    "POST /*/_search": ["indices:data/read/search"],
    "POST /*/_msearch": ["indices:data/read/search"],
    "GET /*/_field_caps": ["indices:data/read/field_caps", "indices:data/read/field_caps[index]"],
    "GET /*/_mapping": ["indices:admin/mappings/get"],
    "PUT /*/_mapping": ["indices:admin/mapping/put"],
    "POST /*/_refresh": ["indices:admin/refresh", "indices:admin/refresh[s]"],
    "POST /*/_bulk": ["indices:data/write/bulk[s]", "indices:data/write/index", "indices:data/write/delete"],
    "PUT /test-????????": ["indices:admin/create", "indices:admin/aliases"],
}


@pytest.fixture
def proxy(index, monkeypatch):
    """Lets through what `proxy.role` allows."""
    real = cluster.URLS[0]

    def forward(request):
        role, call = ROLES[server.role], f"{request.method} {request.target.partition('?')[0]}"
        rights = (ON_CLUSTER, role["cluster_permissions"]), (ON_INDEX, role["index_permissions"][0]["allowed_actions"])
        allowed = [
            any(fnmatch(action, pattern) for pattern in granted)
            for needs, granted in rights
            for action in next((actions for route, actions in needs.items() if fnmatch(call, route)), ())
        ]
        if not allowed or not all(allowed):
            server.refused.append(call)
            return Answer('{"error": {"reason": "no permissions"}}', 403, type="application/json")
        headers = {"Content-Type": request.headers.get("Content-Type", "application/json")}
        answer = requests.request(request.method, real + request.target, data=request.body, headers=headers, timeout=60)
        return Answer(answer.content, answer.status_code, type="application/json")

    with Server({"*": forward}) as server:
        server.refused = []
        server.connect = lambda name, **fields: cluster.connect(index, name, urls=[server.url], **fields)
        yield server


def test_a_writer_and_a_reader_need_no_more(proxy, index, tmp_path, monkeypatch):
    monkeypatch.setattr("repository.index.opensearch.collection.PAGE_SIZE", 1)
    for name in ("one", "two"):
        (tmp_path / f"{name}.txt").write_text(f"fern {name}")
    proxy.role = "alphacut_writer"
    proxy.connect("writer")
    upkeep.add("writer", [tmp_path], SILENT)
    upkeep.rebuild("writer", SILENT)
    proxy.role = "alphacut_reader"
    proxy.connect("reader")
    proxy.connect("foreign", text_field="anywhere")
    assert len(found("fern", "reader")) == len(list(upkeep.export("reader"))) == upkeep.status("reader").documents == 2
    found("fenr", "reader")
    proxy.role = "alphacut_writer"
    assert upkeep.remove("writer", str(tmp_path), SILENT) == 2
    assert not proxy.refused


def test_only_a_writer_upgrades_an_index(proxy, index):
    cluster.restore_release_1(index)
    proxy.role = "alphacut_reader"
    proxy.connect("default")
    with pytest.raises(AlphacutError, match="until a user who may write"):
        found("moss")
    proxy.role = "alphacut_writer"
    upkeep.update("default", SILENT)
    proxy.role = "alphacut_reader"
    assert len(found("moss")) == 2
