"""Makes documents of the docstrings in the running Python's standard library, which is read and never imported."""

import ast
import os
import re
import sysconfig
import warnings
from collections.abc import Iterator
from pathlib import Path

from repository.documents import Document
from repository.sources.walk import Found, walk

# Tests, generated tables, the IDE, and copies of other projects.
_LEFT_OUT = "test/ tests/ idlelib/ lib2to3/ turtledemo/ pydoc_data/ encodings/ ensurepip/ lib-dynload/ config-*/"
_MIN_WORDS = 25
_PROSE_WORD = re.compile(r"(?m)^\s*(?:>>>|\.\.\.).*|\b([A-Za-z]{2,})\b")  # examples are not prose
_Documented = ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef


def demo_documents() -> Iterator[Document]:
    """One for each module, class and function whose docstring has some prose that no earlier one has."""
    root = Path(sysconfig.get_path("stdlib"))
    paths = [found.path for found in walk(root, _LEFT_OUT.split()) if isinstance(found, Found)]
    seen: set[str] = set()
    for path in sorted(path for path in paths if path.endswith(".py")):
        module = os.path.relpath(path, root).removesuffix(".py").replace(os.sep, ".").removesuffix(".__init__")
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(Path(path).read_bytes())
        except (OSError, SyntaxError, ValueError):
            continue
        for name, node in _documented(module, tree):
            text = (ast.get_docstring(node) or "").encode(errors="replace").decode()
            if sum(map(bool, _PROSE_WORD.findall(text))) >= _MIN_WORDS and seen.isdisjoint((name, text)):
                seen.update((name, text))
                yield Document(name, name, text, path, type="text", language="en")


def _documented(name: str, node: _Documented) -> Iterator[tuple[str, _Documented]]:
    yield name, node
    if isinstance(node, ast.Module | ast.ClassDef):
        for child in node.body:
            if isinstance(child, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
                yield from _documented(f"{name}.{child.name}", child)
