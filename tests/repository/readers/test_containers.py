"""Archives: their members, the limits on them, and the extraction of one."""

import bz2
import gzip
import io
import lzma
import stat
import tarfile
import zipfile
from email.message import EmailMessage

import py7zr
import pytest

from repository.documents import Document, Skipped
from repository.errors import UnreadableError
from repository.readers import members
from repository.readers.extraction import extract

KEY = b"-----BEGIN PRIVATE KEY-----\n" + b"A" * 64 + b"\n-----END PRIVATE KEY-----\n"


def as_zip(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name, (2021, 3, 14, 12, 0, 0)), data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def as_tar(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
        link = tarfile.TarInfo("link.txt")
        link.type, link.linkname = tarfile.SYMTYPE, __file__
        archive.addfile(link)
    return packed.getvalue()


def as_7z(files, password=None):
    packed = io.BytesIO()
    with py7zr.SevenZipFile(
        packed,
        "w",
        filters=[{"id": lzma.FILTER_LZMA2, "preset": 0}] + [{"id": py7zr.FILTER_CRYPTO_AES256_SHA256}] * bool(password),
        password=password,
    ) as archive:
        for name, data in files.items():
            archive.writestr(data, name)
    return packed.getvalue()


def as_mailbox(files):
    message = EmailMessage()
    message["Subject"] = "Files"
    for name, data in files.items():
        message.add_attachment(data, "application", "octet-stream", filename=name)
    separator = b"From a@example.org Sun Mar 14 10:00:00 2021\n"
    return separator + b"Subject: First\n\nOne\n\n" + separator + message.as_bytes()


PACKERS = {
    "a.zip": as_zip,
    "a.tar": as_tar,
    "a.tgz": lambda files: gzip.compress(as_tar(files)),
    "a.tar.bz2": lambda files: bz2.compress(as_tar(files)),
    "a.TAR.XZ": lambda files: lzma.compress(as_tar(files), preset=0),
    "a.7z": as_7z,
}


@pytest.mark.parametrize("name", PACKERS)
def test_each_member_is_a_document_or_has_a_reason(read, tmp_path, name):
    files = {"notes/cafè.md": b"# Moss", "a.png": b"x", "bad.pdf": b"x", "server.pem": KEY, ".git/HEAD": b"main"}
    document, *skipped = read(name, PACKERS[name](files | {"__MACOSX/a": b"x", "empty.txt": b""}))
    path = str(tmp_path / name)
    assert (document.id, document.location, document.parent) == (f"{path}/notes/cafè.md", path, path)
    assert (document.type, document.title) == ("markdown", "Moss")
    kinds = {each.location.removeprefix(path): each.kind for each in skipped}
    assert kinds == {
        "/a.png": "picture",
        "/bad.pdf": "unreadable",
        "/server.pem": "secret",
        "/.git": "hidden member",
        "/empty.txt": "unreadable",
    }


@pytest.mark.parametrize("pack", [as_zip, as_tar])
def test_a_name_leads_nowhere_and_replaces_no_other(read, tmp_path, pack):
    name = "a.zip" if pack is as_zip else "a.tar"
    found = read(name, pack({"../up.txt": b"one", "/up.txt": b"two"}))
    assert [document.id for document in found] == [f"{tmp_path / name}/up.txt", f"{tmp_path / name}/up.txt (2)"]
    assert [path.name for path in tmp_path.iterdir()] == [name]
    assert not (tmp_path.parent / "up.txt").exists()


@pytest.mark.parametrize(("name", "encoding"), [("Übersicht für März", "cp850"), ("会議の資料について", "cp932")])
def test_a_zip_name_in_a_code_page(read, name, encoding):
    stand_in = "x" * len(name.encode(encoding))
    packed = as_zip({f"{stand_in}.txt": b"text"}).replace(stand_in.encode(), name.encode(encoding))
    (document,) = read("a.zip", packed)
    assert (document.title, document.date) == (name, "2021-03-14")


def test_records_in_two_members_keep_their_ids_apart(read, tmp_path):
    found = read("a.zip", as_zip({"a.csv": b"id,text\n7,one", "b.csv": b"id,text\n7,two"}))
    assert [document.id for document in found] == [f"{tmp_path}/a.zip/{name}.csv#7" for name in "ab"]


def test_containers_nest_to_a_limit(read):
    packed = as_zip({"a.txt": b"deep"})
    for _ in range(members.MAX_DEPTH - 1):
        packed = as_zip({"in.zip": packed})
    (document,) = read("a.zip", packed)
    assert document.parent == document.location + "/in.zip" * (members.MAX_DEPTH - 1)
    (skipped,) = read("a.zip", as_zip({"in.zip": packed}))
    assert "nested in more than" in skipped.reason


@pytest.mark.parametrize("name", PACKERS)
@pytest.mark.parametrize(("limit", "reason"), [("MAX_UNPACKED_BYTES", "once unpacked"), ("MAX_MEMBERS", "members")])
def test_one_budget_holds_at_every_depth(read, monkeypatch, name, limit, reason):
    monkeypatch.setattr(members, "MAX_EXPANSION", 1)
    monkeypatch.setattr(members, "MIN_BYTES_PER_MEMBER", 10**6)
    monkeypatch.setattr(members, limit, 5 if limit == "MAX_MEMBERS" else 250_000)
    inner = as_zip({"a.txt.gz": gzip.compress(b"word " * 20_000)})
    assert len(read(name, PACKERS[name]({"1.zip": inner, "2.zip": inner}))) == 2
    with pytest.raises(members.OverBudget, match=reason):
        read(name, PACKERS[name]({"1.zip": inner, "2.zip": inner, "3.zip": inner}))


@pytest.mark.parametrize("name", PACKERS)
def test_a_damaged_archive_has_a_reason(read, name):
    packed = PACKERS[name]({"a.txt": b"some text"})
    with pytest.raises(UnreadableError, match="damaged"):
        read(name, packed[:40])


def test_a_locked_archive_says_so(read):
    with pytest.raises(UnreadableError, match="encrypted"):
        read("a.7z", as_7z({"a.txt": b"text"}, "word"))


def test_a_member_or_a_message_is_extracted_under_a_safe_name(read, tmp_path):
    files = {"../run.bat": b"echo one", "rows.csv": b"text\ntwo", "docs/a.md": b"three"}
    found = read("box.mbox", as_mailbox({"a.zip": as_zip(files)}))
    assert not any(isinstance(each, Skipped) for each in found)
    folder = tmp_path / "opened"
    folder.mkdir()
    first, _, *inside = (extract(document, folder) for document in found)
    assert (first.name, first.read_bytes().strip()) == ("box 1.eml", b"Subject: First\n\nOne")
    assert [path.name for path in inside] == ["run.bat.txt", "rows.csv", "a.md"]
    assert [path.read_bytes() for path in inside] == list(files.values())
    assert all(path.parent.parent == folder and stat.S_IMODE(path.stat().st_mode) == 0o600 for path in inside)

    read("box.mbox", as_mailbox({}))
    with pytest.raises(UnreadableError, match="no longer"):
        extract(found[-1], folder)
    assert extract(Document("/a.txt", "", "", "/a.txt"), folder) is None


def test_a_full_temporary_folder_is_not_taken_for_damage(read, monkeypatch):
    resource = pytest.importorskip("resource")
    monkeypatch.setattr(members, "_IN_MEMORY_BYTES", 1)
    packed = as_zip({"in.zip": as_zip({"a.txt": b"word " * 2_000_000})})
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (5_000_000, before[1]))
    try:
        with pytest.raises(UnreadableError, match="file too large, while unpacking into"):
            read("a.zip", packed)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_an_export_in_a_container_brings_no_marks_or_identity(read):
    record = b'{"alphacut": 2, "id": "a", "text": "x", "source": "/mine", "uid": "1", "tags": ["checked"]}'
    (document,) = read("a.zip", as_zip({"a.jsonl": record}))
    assert (document.text, document.source, document.uid, document.tags) == ("x", "", "", ())
