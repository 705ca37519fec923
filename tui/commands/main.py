"""Gathers the commands, and turns errors into messages and exit codes."""

import gc
import importlib
import io
import os
import sys
from collections import Counter
from typing import Annotated, Any

import typer
from typer.core import TyperGroup, TyperOption

from repository.errors import AlphacutError, UsageError
from tui.commands.console import say

# Each module has a Typer named `commands`, and imports what is slow to load inside its functions.
_FAMILIES = ("browse", "grouping", "show", "marks", "upkeep", "embed", "crawl", "web", "opensearch")


class _Commands(TyperGroup):
    """Checks a command's options before it runs."""

    def resolve_command(self, ctx: Any, args: list[str]) -> tuple[str | None, Any, list[str]]:
        name, command, arguments = super().resolve_command(ctx, args)
        if command is not None and not ctx.resilient_parsing:
            _refuse_repeats(_options_given(command.context_class(command, info_name=name, parent=ctx), arguments))
        return name, command, arguments


def _options_given(context: Any, arguments: list[str]) -> list[TyperOption]:
    try:
        _, _, given = context.command.make_parser(context).parse_args(list(arguments))
    except Exception as error:  # Typer does not export NoSuchOption
        if hasattr(error, "possibilities") and any(each.name == "query" for each in context.command.params):
            advice = "If it is part of the query, put -- before the query."
            message = error.format_message().rstrip(".")  # type: ignore[attr-defined]
            raise UsageError(f"{message}. {advice}") from None
        raise
    return [each for each in given if isinstance(each, TyperOption)]


def _refuse_repeats(options: list[TyperOption]) -> None:
    """Typer would keep a single-valued option's last value, and say nothing."""
    for option, times in Counter(options).items():
        if times > 1 and not (option.multiple or option.is_flag):
            raise UsageError(f"{option.opts[0]} takes one value, and was given {times} times.")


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
        cls=_Commands,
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
