"""OCR runs after all else is searchable, and once for each page."""

import os
import shutil
import zipfile

import pytest

from repository import upkeep
from repository.progress import SILENT, Progress
from repository.readers.ocr import is_installed
from tests.repository.filling import Heard, found
from tests.repository.readers.samples import pdf
from tests.repository.readers.test_ocr import pixels, scan, tiff

pytestmark = pytest.mark.skipif(not is_installed() or os.name != "posix", reason="needs Tesseract and a shell")
LINES = ["The harbour master closed the northern quay", "because the storm had broken both of the cranes"]


@pytest.fixture
def folder(tmp_path):
    (root := tmp_path / "files").mkdir()
    (root / "fern.txt").write_text("A fern.")
    (root / "scan.pdf").write_bytes(pdf(scan(pixels(LINES))))
    return root


@pytest.fixture
def runs(tmp_path, monkeypatch):
    """Tells how often Tesseract has been given a page since it was last asked."""
    log, wrapper = tmp_path / "runs", tmp_path / "tesseract"
    wrapper.write_text(f'#!/bin/sh\necho "$@" >> "{log}"\nexec "{shutil.which("tesseract")}" "$@"\n')
    wrapper.chmod(0o700)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")

    def count():
        lines = log.read_text().splitlines() if log.exists() else []
        log.unlink(missing_ok=True)
        return sum("--list-langs" not in line for line in lines)

    return count


def test_a_scan_is_read_last_resumes_survives_a_move_and_is_erased_with_its_source(folder, runs, home):
    class Interrupting(Progress):
        def say(self, message):
            assert (len(found("fern")), found("harbour")) == (1, [])
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        upkeep.add("default", [folder], Interrupting())
    changes = upkeep.update("default", SILENT)
    assert (changes.files["read by OCR"], changes.not_read, len(found("harbour"))) == (1, {}, 1)
    assert runs()
    assert +upkeep.update("default", SILENT).files == {"unchanged": 2}
    moved = (folder / "scan.pdf").rename(folder / "moved.pdf")
    upkeep.update("default", SILENT)
    assert found("harbour") == [str(moved.resolve())]
    assert not runs()
    upkeep.remove("default", str(folder), SILENT)
    assert not any(b"harbour" in path.read_bytes() for path in home.rglob("*") if path.is_file())


def test_without_tesseract_a_scan_waits_and_the_user_is_told(folder, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("PATH", "")
        assert upkeep.add("default", [folder], heard := Heard()).not_read == {"scan": 1}
    assert heard.messages[0].startswith("1 file waits for OCR. Install Tesseract")
    upkeep.update("default", SILENT)
    assert len(found("harbour")) == 1


def test_pictures_are_read_on_request_also_in_archives_and_only_once(folder, runs):
    (folder / "scan.pdf").unlink()
    (folder / "drawing.svg").write_text("<svg/>")
    (folder / "a.tif").write_bytes(tiff(pixels(LINES)))
    with zipfile.ZipFile(folder / "b.zip", "w") as archive:
        archive.write(folder / "a.tif", "inside.tif")
        archive.writestr("drawing.svg", "<svg/>")
    assert upkeep.add("default", [folder], SILENT).not_read == {"picture": 4}
    assert not runs()
    assert upkeep.add("default", [folder], SILENT, ocr=True).not_read == {"picture": 2}
    assert len(found("harbour")) == 2
    assert +upkeep.update("default", SILENT).files == {"unchanged": 4}
