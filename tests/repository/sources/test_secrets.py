"""Keys and credentials stay out of a collection, and documents that talk of them do not."""

import base64
import json
import random
import shutil
import textwrap
from pathlib import Path

import pytest

from repository import upkeep
from repository.catalog import writing
from repository.documents import Document
from repository.progress import SILENT
from repository.readers.secrets import as_secret, without_private_keys
from repository.store.manifest import Item, Source

BODY = textwrap.fill(base64.b64encode(random.Random(0).randbytes(400)).decode(), 64)
PROSE = "Keep your password and your private key where nobody else can ever read them.\n" * 12


def key(kind="", headers=""):
    return f"-----BEGIN {kind}PRIVATE KEY-----\n{headers}{BODY}\n-----END {kind}PRIVATE KEY-----\n"


def exported():
    return b"".join(upkeep.export("default")).decode()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *((name, "x") for name in ("id_ed25519", "id_rsa.bak", "PROD.env", "terraform.tfstate.backup", "a.p12")),
        *((name, "hunter22") for name in ("credentials", "server.key", "passwords.txt", "secrets.yaml", "api_key.txt")),
        ("deploy", key("OPENSSH ")),
        ("a.pem", key("RSA ", "Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,00\n\n").replace("\n", "\r\n")),
        ("backup.asc", key("PGP ", "\n").replace("KEY-", "KEY BLOCK-")),
        ("account.json", json.dumps({"type": "service_account", "private_key": key()}, indent=2)),
        ("state.json", '{\n "version": 4,\n "terraform_version": "1.5.0"'),
        ("work", "PuTTY-User-Key-File-3: ssh-ed25519\nEncryption: none"),
        ("aws.txt", "[default]\naws_access_key_id = AKIA00\naws_secret_access_key = wJalr/K7MDENG\n"),
        ("settings", "# The site is served from here, behind the usual proxy.\nexport DB_PASSWORD='p4ss'\nPORT=80"),
        ("config.yml", "db:\n  url: postgres://app:p4ss@db/app\n"),
        ("app.yaml", "---\nmail:\n  user: ann\n  password: p4ss\n"),
        ("github.txt", f"ghp_{'a1' * 18}\n"),
        ("local", "DEBUG=1\nSTRIPE_KEY=a8f3k2\n"),
        ("jar.txt", "# Netscape HTTP Cookie File\n.example.org\tTRUE\t/\tTRUE\t0\tsid\ta8f3k2\n"),
        ("signing.jwk", json.dumps({"kty": "EC", "d": "a8f3k2" * 7})),
        ("vault.xml", '<?xml version="1.0"?>\n<KeePassFile><Root/></KeePassFile>'),
        ("settings.xml", "<settings>\n  <user>ann</user>\n  <password>p4ss</password>\n</settings>"),
        ("deploy.sh", "#!/bin/sh\nexport API_TOKEN=a8f3k2\ncd site\nmake\nmake upload\n"),
        ("logins", "machine example.org login ann password p4ss"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_secrets_are_known_by_name_or_content(name, text, encoding):
    assert as_secret(name, name, text.encode(encoding)).kind == "secret"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *((name, PROSE) for name in ("credentials", "passwords.txt", "answers.key", "secrets.md", "environment.txt")),
        ("trade secrets.txt", "Never tell anyone."),
        ("public.jwk", json.dumps({"kty": "EC", "x": "a8f3k2" * 7})),
        ("pom.xml", "<server>\n  <password>${env.PASSWORD}</password>\n</server>"),
        ("deploy.sh", '#!/bin/sh\nexport API_TOKEN="$1"\nmake upload\n'),
        ("id_rsa.pub", "ssh-rsa AAAA ann@host"),
        ("talk.key", "PK\x03\x04"),
        ("site.pem", key().replace("PRIVATE KEY", "CERTIFICATE")),
        ("keys.md", "-----BEGIN RSA PRIVATE KEY-----\n... (the key, in base 64) ...\n-----END RSA PRIVATE KEY-----"),
        ("howto.md", f"{PROSE}\n    password = hunter22\n"),
        ("env.example", "DB_PASSWORD=\nAPI_KEY=your-key-here\nTOKEN=${TOKEN}\nSECRET=<secret>\nPORT=80"),
        ("123", "From: ann@example.org\nSubject: access\nDate: today\n\nPassword: hunter22"),
        ("posts.json", '[\n{\n"text": "ferns",\n"token": "a8f3k2"\n}\n]'),
    ],
)
def test_documents_that_talk_of_secrets_are_none(name, text):
    assert as_secret(name, name, text.encode()) is None


@pytest.mark.parametrize("pasted", [key(), textwrap.indent(key("EC "), "> "), json.dumps(key()), key()[:300] + "\n"])
def test_a_key_inside_a_document_is_masked_and_offsets_stay(pasted):
    text = f"{PROSE}{pasted}\nThe end."
    masked = without_private_keys(Document("a", "", text, html=f"<p>{text.replace(chr(10), '<br>')}</p>"))
    assert not any(line[:8] in masked.text + masked.html for line in BODY.split()[:4])
    assert BODY.split()[-1] not in masked.text
    assert len(masked.text) == len(text)
    assert masked.text.startswith(PROSE)
    assert masked.text.endswith("The end.")


def test_a_secret_is_listed_and_not_read_until_that_very_file_is_named(tmp_path):
    (secret := tmp_path / "deploy").write_text(key())
    (tmp_path / "notes.md").write_text(PROSE * 3 + key("RSA "))
    assert upkeep.add("default", [tmp_path], SILENT).not_read == {"secret": 2}
    assert "nobody else" in exported()
    assert BODY[:20] not in exported()
    upkeep.add("default", [secret], SILENT)
    upkeep.update("default", SILENT)
    assert exported().count(BODY[:20]) == 1
    assert [Path(skip.location).name for skip in upkeep.status("default").skipped] == ["notes.md"]


@pytest.mark.parametrize("kind", ["tar", "gztar", "zip"])
def test_naming_an_archive_does_not_name_the_secrets_in_it(tmp_path, kind):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "deploy").write_text(key())
    (tmp_path / "in" / "fern.txt").write_text("A fern.")
    archive = Path(shutil.make_archive(tmp_path / "out" / "backup", kind, tmp_path / "in"))
    for name, path in (("named", archive), ("found", archive.parent)):
        changes = upkeep.add(name, [path], SILENT)
        assert (changes.documents, changes.not_read) == (1, {"secret": 1})


def test_a_secret_that_release_1_took_in_leaves_at_the_next_update(tmp_path, home):
    (path := tmp_path.resolve() / "prod.env").write_text("PASSWORD=zanzibar")
    signature = f"{path.stat().st_size} {path.stat().st_mtime_ns}"
    with writing("default", SILENT) as writer:
        writer.manifest.save(Source(str(path.parent), "files", {"exclude": [], "text_column": None}))
        writer.put(str(path.parent), [Item(str(path), signature, [Document(str(path), "", path.read_text())])])
    assert "zanzibar" in exported()
    assert upkeep.update("default", SILENT).not_read == {"secret": 1}
    assert not exported()
    assert not any(b"zanzibar" in file.read_bytes() for file in home.rglob("*") if file.is_file())
