import json

from tests.web_server import Answer, Server, closed_port, page

TOPICS = {"planet": "planet orbit close to the sun, with craters", "metal": "liquid metal, a toxic chemical element"}


def test_results_are_grouped_and_saved(alphacut, monkeypatch, home):
    (home / "settings.toml").write_text('contact = "ann@example.org"')
    extra = ["small", "dense", "bright", "ancient", "silver", "heavy"]
    hits = [
        {"title": f"{word} {name}", "snippet": f"{word} mercury {text}"}
        for name, text in TOPICS.items()
        for word in extra
    ]
    found = Answer(json.dumps({"query": {"searchinfo": {"totalhits": 12}, "search": hits}}), type="application/json")
    with Server({"/w/api.php": found, "/wiki/small_planet": page("the whole article on perihelion")}) as engine:
        monkeypatch.setenv("ALPHACUT_WIKIPEDIA_URL", engine.url)
        groups = json.loads(alphacut("web", "mercury", "--json", "--groups", 2).stdout)["groups"]
        [request] = engine.requests
        assert "(ann@example.org)" in request.headers["User-Agent"]
        alphacut("web", "mercury", "--limit", 1, "--save", "-c", "kept")
    kinds = [{member["id"].rpartition("_")[2] for member in group["members"]} for group in groups]
    assert sorted(map(sorted, kinds)) == [["metal"], ["planet"]]
    assert "small_planet" in alphacut("search", "perihelion", "--list", "-c", "kept").stdout


def test_being_offline_is_a_message(alphacut, monkeypatch):
    monkeypatch.setenv("ALPHACUT_WIKIPEDIA_URL", f"http://127.0.0.1:{closed_port()}")
    assert "Check that you are online" in alphacut("web", "mercury", code=1).stderr
