"""Which files a walk finds."""

import os
import sys
from collections import Counter
from pathlib import Path

import pytest

from repository.errors import UsageError
from repository.sources.walk import Found, Unlisted, walk

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links and pipes")


def make(root, *names, **files):
    for name, text in {**dict.fromkeys(names, "x"), **files}.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def listed(root, *exclude):
    return sorted(Path(found.path).relative_to(root).as_posix() for found in walk(root, exclude))


def test_gives_size_and_time_of_a_file_or_of_the_files_in_a_folder(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("four")
    expected = [Found(str(path), 4, path.stat().st_mtime_ns)]
    assert list(walk(tmp_path)) == list(walk(path)) == expected


def test_leaves_out_hidden_files_and_tool_folders_unless_they_are_the_root(tmp_path):
    make(tmp_path, "a", ".env", ".git/HEAD", "web/node_modules/b", "env/pyvenv.cfg", "env/c", "~$draft.docx")
    assert listed(tmp_path) == ["a"]
    assert listed(tmp_path / ".git") == ["HEAD"]


def test_a_nested_gitignore_overrides_the_one_above(tmp_path):
    make(tmp_path, "a.log", "top", "build/x", "sub/top", "sub/b.log", "sub/keep.log", "sub/own", "other/own")
    make(tmp_path, **{".gitignore": "*.log\n/top\nbuild/\nbad\\\n", "sub/.gitignore": "!keep.log\n/own\n"})
    assert listed(tmp_path) == ["other/own", "sub/keep.log", "sub/top"]


@pytest.mark.parametrize("git", [".git/info/exclude", "elsewhere/info/exclude"])
def test_the_rules_of_the_folders_above_hold_up_to_the_top_of_the_repository(tmp_path, git):
    make(tmp_path / "project/sub", "a.log", "anchored", "own", "kept", "wanted.log", "outer")
    rules = {".gitignore": "*.log\n/sub/anchored\n/kept\n", "sub/.gitignore": "!wanted.log\n", git: "own\n"}
    make(tmp_path / "project", **{".git": "gitdir: elsewhere\n"} if git.startswith("else") else {}, **rules)
    make(tmp_path, **{".gitignore": "outer\n"})
    assert listed(tmp_path / "project/sub") == ["kept", "outer", "wanted.log"]
    assert "project/sub/own" not in listed(tmp_path)


@pytest.mark.parametrize("pattern", ["*", "/*", "build/", "build"])
def test_an_ignored_folder_that_is_named_is_read_under_the_other_rules(tmp_path, pattern):
    make(tmp_path, "build/html/a", "build/html/b.log", **{".gitignore": f"{pattern}\n*.log\n"})
    assert listed(tmp_path / "build/html") == ["a"]


@pytest.mark.parametrize(("here", "root"), [("", "."), ("", "a/b"), ("a/b", "."), ("a/b", "..")])
def test_the_rules_hold_for_a_relative_path_too(tmp_path, monkeypatch, here, root):
    make(tmp_path, "a/b/kept", "a/b/c.log", "a/b/own", **{".gitignore": "*.log", "a/b/.gitignore": "/own"})
    monkeypatch.chdir(tmp_path / here)
    [found] = walk(Path(root))
    assert not Path(found.path).is_absolute()
    assert Path(found.path).samefile(tmp_path / "a/b/kept")


def test_what_is_left_out_is_counted(tmp_path):
    make(tmp_path, "a", "b.log", "drafts/c", "drafts/d", ".git/HEAD", **{".gitignore": "*.log"})
    list(walk(tmp_path, ["drafts"], left_out := Counter()))
    assert left_out == {"hidden": 2, "ignored": 2}


@posix
def test_a_link_does_not_lead_to_what_is_left_out(tmp_path):
    top = tmp_path / ".hidden"  # which hides nothing, since the root lies in it too
    hidden = ["root/.private/a", "root/b.log", "root/node_modules/c", ".ssh/d", "beside/.config/e", "beside/f.log"]
    read = {"plain": "beside/g", "annexed": "root/shelf/.git/annex/objects/h"}
    make(top, *hidden, *read.values(), **{".gitignore": "*.log"})
    for name, target in {**{f"to{n}": each for n, each in enumerate([*hidden, ".ssh"])}, **read}.items():
        (top / "root" / name).symlink_to(top / target)
    assert listed(top / "root") == ["annexed", "plain"]


def test_exclude_wins_over_gitignore(tmp_path):
    make(tmp_path, "a.txt", "b.md", "drafts/c.txt", **{".gitignore": "!b.md\n"})
    assert listed(tmp_path, "*.md", "drafts") == ["a.txt"]
    with pytest.raises(UsageError, match="not a valid pattern"):
        listed(tmp_path, "bad\\")


@posix
def test_links_and_pipes_do_no_harm(tmp_path):
    make(tmp_path, "root/z/a", "root/.private/b", "beside/secret", "shelf/c")
    root = tmp_path / "root"
    links = {"up": "..", "z/loop": "..", "alias": "z/a", "private": ".private", "shelf": "../shelf"}
    for name, target in links.items():
        (root / name).symlink_to(target)
    os.mkfifo(root / "pipe")
    assert listed(root) == ["shelf/c", "z/a"]


def test_what_cannot_be_listed_is_not_taken_for_empty(tmp_path, monkeypatch):
    assert list(walk(tmp_path)) == []
    assert [type(found) for found in walk(tmp_path / "unmounted")] == [Unlisted]

    def denied(path):  # permissions do not bind root, who may be running the tests
        raise PermissionError(13, "Permission denied")

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", denied)
        assert list(walk(tmp_path)) == [Unlisted(str(tmp_path), "permission denied")]


def test_the_folders_of_a_maildir_are_not_hidden(tmp_path):
    mail = [f"{folder}/{name}/1" for folder in ("Maildir/.Sent", "Maildir") for name in ("cur", "new")]
    make(tmp_path, *mail, "Maildir/.notmuch/index", ".mail/cur/1", ".mail/new/1")
    assert listed(tmp_path) == mail
