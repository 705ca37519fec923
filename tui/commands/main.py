"""Gathers the commands, and turns errors into messages and exit codes."""

import gc
import importlib
import io
import os
import sys
from typing import Annotated

import typer

from repository.errors import AlphacutError, UsageError
from tui.commands.console import say

# Each module has a Typer named `commands`, and imports what is slow to load inside its functions.
_FAMILIES = ("browse", "grouping", "upkeep", "crawl", "web", "opensearch")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"alphacut {version('alphacut')}")
        raise typer.Exit


def _start(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Search a pile of documents and get named, fuzzy groups back. With no command, opens the app."""
    if context.invoked_subcommand is None:
        context.find_root().command.main(["browse"], prog_name="alphacut")


def command_line() -> typer.Typer:
    app = typer.Typer(
        name="alphacut",
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback(invoke_without_command=True)(_start)
    for family in _FAMILIES:
        app.add_typer(importlib.import_module(f"tui.commands.{family}").commands)
    return app


def tune_process() -> None:
    # The matrices are small, so a pool of BLAS threads costs more to start and wake than it saves.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(50_000)  # imports and large result sets make many objects that are no garbage


def run() -> None:
    tune_process()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        command_line()()
    except (AlphacutError, OSError) as error:
        say(f"alphacut: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
