import subprocess
import sys

import pytest

from repository.errors import UsageError
from search.options import Similarity
from search.web import ENGINES
from tui.settings import Settings, load_settings


def test_no_file_gives_the_defaults():
    assert load_settings() == Settings()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_sets_each_key_however_it_was_saved(home, encoding):
    text = 'ignore = ["café"]\r\nSimilarity = "LSA"\r\nweighting = "tf"\r\nmodel = "m"\r\n'
    text += 'engine = "arXiv"\r\ntheme = "light"\r\ncontact = "ann@example.org"'
    (home / "settings.toml").write_bytes(text.encode(encoding))
    settings = load_settings()
    assert settings == Settings(("café",), "lsa", "tf", str(home / "m"), "arxiv", "ann@example.org", "light")
    assert settings.similarity is Similarity.LSA


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ignore = [1]", "ignore must be a list of words"),
        ('similarity = "cosine"', "similarity must be one of auto, lexical, lsa"),
        ('engine = "google"', f"engine must be one of {', '.join(sorted(ENGINES))}, not"),
        ('contact = "ann@example.org\\r\\nX: y"', "contact must be your email"),
        ('contact = "ann"', "contact must be your email"),
        ("model = 3", "model must be"),
        ("theme = []", "theme must be one of dark, light"),
        ('colour = "red"', "no setting named colour"),
        ("\ntheme = light", "line 2"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(home, text, message):
    (home / "settings.toml").write_text(text)
    with pytest.raises(UsageError, match=f"settings.toml.*{message}"):
        load_settings()


def test_settings_load_nothing_heavy(home):
    (home / "settings.toml").write_text('ignore = ["a"]\nengine = "pubmed"')
    code = "import sys, tui.settings as s; s.load_settings(); print({'numpy', 'textual'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
