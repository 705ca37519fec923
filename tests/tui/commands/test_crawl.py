import json
import signal
import subprocess
import sys
import threading
import time

import pytest

from tests.web_server import Answer, Server, page


def status(alphacut):
    return json.loads(alphacut("status", "--json").stdout)


def test_a_crawl_from_a_file_of_seeds_is_searched_updated_and_removed(alphacut, tmp_path):
    with Server({"/": page("home", "/fern", "/missing"), "/fern": page("about ferns")}) as site:
        (tmp_path / "seeds.txt").write_text(f"# sites\r\n\r\n {site.url} \r\n", encoding="utf-16")
        assert "2 added, 1 skipped" in alphacut("crawl", "--seeds", tmp_path / "seeds.txt", "--delay", 0).stderr
        found = json.loads(alphacut("search", "fern", "--list", "--json").stdout)["documents"]
        assert [document["location"] for document in found] == [site.url + "/fern"]
        assert [skip["location"] for skip in status(alphacut)["skipped"]] == [site.url + "/missing"]
        site.pages |= {"/": Answer(status=410), "/fern": Answer(status=503, headers={"Retry-After": "9999"})}
        told = alphacut("update").stderr
    assert "1 removed" in told
    assert "could not be checked" in told
    assert status(alphacut)["documents"] == 1
    alphacut("remove", site.url)
    assert status(alphacut)["documents"] == 0


def test_a_site_that_is_down_is_one_line_of_the_status(alphacut):
    pages = {f"/{n}": page("x" * (n + 1), *range(12)) for n in range(12)}
    with Server(pages) as site:
        alphacut("crawl", site.url + "/0", "--delay", 0)
        site.pages = {"*": page("Maintenance")}
        assert "12 of its pages could not be checked" in alphacut("update").stderr
    [line] = [line for line in alphacut("status").stdout.splitlines() if "seems to be down" in line]
    assert line.startswith(f"  12 in {site.url}: ")
    assert alphacut("status", "--all").stdout.count("seems to be down") == len(status(alphacut)["skipped"]) == 12


@pytest.fixture
def interruptible():
    """A shell starts a background job with SIGINT ignored, and the job's children would inherit that."""
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, earlier)


@pytest.mark.usefixtures("interruptible")
@pytest.mark.parametrize("ending", ["kill", "interrupt"])
def test_a_crawl_that_was_stopped_resumes(alphacut, command, ending):
    if ending == "interrupt" and sys.platform == "win32":
        pytest.skip("needs signals")
    released = threading.Event()

    def answer(request):
        if request.target == "/20":
            released.wait(60)
        return page(f"page {request.target}", *range(40))

    with Server(dict.fromkeys((f"/{number}" for number in range(40)), answer)) as site:
        arguments = ["crawl", site.url + "/0", "--delay", "0"]
        with subprocess.Popen([*command, *arguments], stderr=subprocess.PIPE, text=True) as process:
            while process.poll() is None and ("/20" not in site.visited or status(alphacut)["documents"] < 20):
                time.sleep(0.1)
            process.kill() if ending == "kill" else process.send_signal(signal.SIGINT)
            assert "Traceback" not in process.communicate(timeout=60)[1]
        assert process.returncode, "it ran to its end"
        released.set()
        site.requests.clear()
        alphacut(*arguments)
    assert site.visited == [f"/{number}" for number in range(20, 40)]
    assert status(alphacut)["documents"] == 40


def test_a_login_is_neither_stored_nor_printed_and_update_finds_it_in_netrc(alphacut, home, tmp_path, monkeypatch):
    def guarded(request):
        allowed = request.headers["Authorization"] == "Basic YW5uOnNlY3JldA=="
        link = f"http://ann:secret@{request.headers['Host']}/b"
        return page(f"inside, see {link}", link) if allowed else Answer(status=401)

    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    with Server({"/": guarded, "/b": page("b")}) as site:
        done = alphacut("crawl", site.url.replace("//", "//ann:secret@"), "--delay", 0)
        assert "401" in alphacut("update").stderr
        (tmp_path / ".netrc").write_text("machine 127.0.0.1 login ann password secret")
        (tmp_path / ".netrc").chmod(0o600)
        assert "2 unchanged" in alphacut("update").stderr
    assert "secret" not in done.stderr + alphacut("status").stdout + alphacut("export").stdout
    assert not any(b"secret" in path.read_bytes() for path in home.rglob("*") if path.is_file())


@pytest.mark.parametrize(
    "arguments", [[], ["ftp://127.0.0.1/"], ["127.0.0.1:1", "--depth", "-1"], ["127.0.0.1:1", "--delay", "nan"]]
)
def test_wrong_use_makes_no_collection(alphacut, home, arguments):
    alphacut("crawl", *arguments, code=2)
    assert not list(home.iterdir())
