"""The name and password in a URL are never kept."""

import pytest

from repository import upkeep
from repository.logins import mask_logins, without_login
from repository.progress import SILENT


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("https://me:secret@host/x?to=a@b", "https://host/x?to=a@b"),
        ("FTP://me@example.org:p@ss@[::1]:21", "FTP://[::1]:21"),
        ("https://me:sec/ret@host/x", "https://host/x"),
        ("https://host:8080/@ann", "https://host:8080/@ann"),
        ("https://[::1]/@ann", "https://[::1]/@ann"),
        ("/mail//ann@example.org", "/mail//ann@example.org"),
    ],
)
def test_only_the_login_is_taken_from_a_url(url, shown):
    assert without_login(url) == shown


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("Use postgres://app:p@ss@db/shop, or ask ann@db.", "Use postgres://***:****@db/shop, or ask ann@db."),
        ("<a href='https://me:a/b@host'>", "<a href='https://**:***@host'>"),
        (f"https://ghp_{'a' * 36}@host/x", f"https://{'*' * 40}@host/x"),
        ("ssh://git@host:22/x https://host:80/@ann https://host: ann@host", None),
        ("scheme://[user[:password]@]host [http://host](mailto:ann@host)", None),
    ],
)
def test_logins_in_a_text_become_stars(text, masked):
    assert mask_logins(text) == (masked or text)


def test_no_format_stores_a_login(tmp_path):
    url = "https://me:hunter2@example.org/x"
    prose = f"{url}\n\n" + f"The mirror that we use for the ferns is at {url} for now.\n" * 3
    (folder := tmp_path / "in").mkdir()
    (folder / "a.txt").write_text(prose)
    (folder / "a.md").write_text(f"# Ferns\n\n[mirror]({url})\n{prose}")
    (folder / "a.html").write_text(f'<meta name="description" content="{url}"><p><a href="{url}">{prose}</a>')
    (folder / "a.eml").write_text(f"From: ann@example.org\nSubject: {prose}")
    assert upkeep.add("default", [folder], SILENT).documents == 4
    exported = b"".join(upkeep.export("default")).decode()
    assert ("hunter2" in exported, exported.count("example.org/x") > 12) == (False, True)
