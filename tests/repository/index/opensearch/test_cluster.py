"""Failures that a real cluster does not give on demand, from a stand-in on loopback."""

import json
from base64 import b64encode

import pytest

from repository.errors import AlphacutError
from tests.web_server import Answer, Server, closed_port, self_signed

pytest.importorskip("opensearchpy")

from repository.index.opensearch.bulk import bulk
from repository.index.opensearch.cluster import Cluster

WHOLE = {"_shards": {"total": 2, "successful": 2, "failed": 0}, "hits": {"total": {"value": 3}, "hits": []}}


def as_json(value, status=200):
    return Answer(json.dumps(value), status, type="application/json")


def count(*urls):
    cluster = Cluster(urls, "notes")
    cluster.retry_seconds = 0
    return cluster.count({"match_all": {}})


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (as_json(WHOLE | {"_shards": {"total": 2, "successful": 1, "failed": 0}}), "1 of 2 shards"),
        (as_json(WHOLE | {"_shards": {"failed": 1, "failures": [{"reason": {"reason": "disk broke"}}]}}), "disk broke"),
        (as_json(WHOLE | {"timed_out": True}), "timed out"),
        (Answer("Unauthorized", 401, type="text/plain"), "ALPHACUT_OPENSEARCH_USER"),
        (as_json({"error": {"reason": "no permissions for [indices:data/read/scroll]"}}, 403), "read/scroll"),
        (Answer("<html>A router's page"), "does not answer as OpenSearch does"),
    ],
)
def test_less_than_a_whole_answer_is_an_error(answer, message):
    with Server({"*": answer}) as server, pytest.raises(AlphacutError, match=message):
        count(server.url)


def test_another_node_answers_for_one_that_is_down():
    down = f"http://127.0.0.1:{closed_port()}"
    with Server({"*": as_json(WHOLE)}) as server:
        assert [count(down, server.url) for _ in range(4)] == [3] * 4
    with pytest.raises(AlphacutError, match="cannot be reached"):
        count(down)


def test_a_scroll_that_ends_early_is_an_error():
    first = WHOLE | {"_scroll_id": "s", "hits": {"total": {"value": 3}, "hits": [{"_id": "a"}]}}
    with Server({"/notes/_search": as_json(first), "*": as_json(WHOLE)}) as server:
        hits, _ = Cluster([server.url], "notes").hits({})
        with pytest.raises(AlphacutError, match="only part"):
            list(hits)


def items(*statuses):
    errors = (
        {"error": {"type": "trouble", "reason": f"cause {status}"}} if status > 201 else {} for status in statuses
    )
    return as_json({"items": [{"index": {"status": s, **error}} for s, error in zip(statuses, errors, strict=True)]})


def test_a_bulk_sends_again_only_what_may_pass():
    answers = iter([as_json({}, 429), items(201, 429, 400, 503), items(201, 201)])
    with Server({"*": lambda request: next(answers)}) as server:
        cluster = Cluster([server.url], "notes")
        cluster.retry_seconds = 60
        assert bulk(cluster, "alias", [b"a\n", b"bb\n", b"ccc\n", b"dddd\n"]) == {2: "cause 400"}
        assert [request.headers["Content-Length"] for request in server.requests] == ["14", "14", "8"]


def test_a_bulk_that_is_blocked_stops_the_command():
    with Server({"*": items(201, 403)}) as server, pytest.raises(AlphacutError, match=r"did not take 1 .*cause 403"):
        bulk(Cluster([server.url], "notes"), "alias", [b"a\n", b"b\n"])


def test_tls_is_verified_and_the_login_comes_from_the_environment(tmp_path, monkeypatch):
    tls, certificate = self_signed(tmp_path, "IP:127.0.0.1")
    monkeypatch.setenv("ALPHACUT_OPENSEARCH_USER", "ann")
    monkeypatch.setenv("ALPHACUT_OPENSEARCH_PASSWORD", "añ€:x")
    with Server({"*": as_json(WHOLE)}, tls) as server:
        with pytest.raises(AlphacutError, match="no certificate that is trusted"):
            count(server.url)
        assert not server.requests
        monkeypatch.setenv("ALPHACUT_OPENSEARCH_CA", str(certificate))
        assert count(server.url) == 3
        assert server.requests[0].headers["Authorization"] == f"Basic {b64encode('ann:añ€:x'.encode()).decode()}"


def test_connecting_fails_cleanly(alphacut, home):
    down = f"127.0.0.1:{closed_port()}"
    assert "secret" not in alphacut("connect", f"http://ann:secret@{down}", code=2).stderr
    assert "cannot be reached" in alphacut("connect", down, code=1).stderr
    assert not list(home.iterdir())
