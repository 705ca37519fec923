"""The options that every command which groups documents shares."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

import typer

from repository.errors import UsageError
from search.options import MAX_DEPTH, Fuzziness, Method, Options, Relation, Scale, Similarity, Weighting
from tui.settings import load_settings


@dataclass(frozen=True)
class Choices:
    options: Options
    asked_limit: int | None
    depth: int
    export: Path | None
    typed: Options
    """The options without the settings file's defaults, which are about text and so do not apply to a table."""


def _option(text: str, metavar: str | None = None, **more: Any) -> Any:
    return typer.Option(help=text, metavar=metavar, show_default=False, **more)


def _choices(
    limit: Annotated[int | None, _option("Group the best N matches; 0 is all. [default: 500]", "N", min=0)] = None,
    method: Annotated[Method, _option("How to group. [default: alpha]")] = Method.ALPHA,
    alpha: Annotated[float | None, _option("The cut, from 0 to 1. [default: chosen]", "A")] = None,
    groups: Annotated[str, _option("Groups at the top, then in each split. [default: chosen]", "N[,N]")] = "",
    depth: Annotated[int, _option("Levels of groups to print. [default: 1]", "N", min=1, max=MAX_DEPTH)] = 1,
    similarity: Annotated[Similarity | None, _option("What makes texts alike. [default: auto]")] = None,
    weighting: Annotated[Weighting | None, _option("How words are weighed. [default: tfidf]")] = None,
    min_documents: Annotated[int, _option("Leave out words in fewer documents. [default: 2]", "N")] = 2,
    ignore: Annotated[list[str] | None, _option("Words that neither group nor name. May repeat.", "WORDS")] = None,
    relation: Annotated[Relation, _option("The relation to close. [default: neighbours]")] = Relation.NEIGHBOURS,
    minkowski: Annotated[float | None, _option("The Minkowski relation's exponent. [default: 2]", "Q")] = None,
    delta: Annotated[float | None, _option("Its δ. [default: 1 over the largest distance]", "D")] = None,
    fuzziness: Annotated[Fuzziness, _option("The kind of fuzzy c-means. [default: standard]")] = Fuzziness.STANDARD,
    scale: Annotated[Scale, _option("How a table's columns are scaled. [default: standard]")] = Scale.STANDARD,
    model: Annotated[str | None, _option("The model for --similarity embedding: hub name or folder.", "NAME")] = None,
    export: Annotated[
        Path | None, _option("Also write the groups to a .md, .csv, .json or .html file.", "FILE")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Let --export replace a file that is no export.")] = False,
) -> Choices:
    try:
        counts = tuple(map(int, groups.split(","))) if groups else ()
    except ValueError:
        raise UsageError(f"--groups takes whole numbers such as 10 or 10,4, not {groups}.") from None
    if method == Method.SOM and depth > 1:
        raise UsageError("--method som has one level and cannot use --depth. Use hsom for more.")
    if export:
        from tui.exports.formats import check_export_path, check_replaceable

        check_export_path(export)
        if not force:
            check_replaceable(export)
    elif force:
        raise UsageError("--force goes with --export. To search for it, put -- before the query.")
    typed = Options(
        method=method,
        alpha=alpha,
        groups=counts,
        similarity=similarity or Similarity.AUTO,
        weighting=weighting or Weighting.TFIDF,
        min_documents=min_documents,
        relation=relation,
        minkowski=minkowski,
        delta=delta,
        fuzziness=fuzziness,
        scale=scale,
        ignore=tuple(ignore or ()),
        model=model or "",
    )
    settings = load_settings()
    options = replace(
        typed,
        similarity=similarity or settings.similarity,
        weighting=weighting or settings.weighting,
        ignore=(*settings.ignore, *typed.ignore),
        model=model or settings.model,
    )
    return Choices(options, limit, depth, export, typed)


def with_choices(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the shared options, which it receives in its first parameter."""
    shared = inspect.signature(_choices).parameters
    own = list(inspect.signature(command).parameters.values())[1:]

    @functools.wraps(command)
    def chosen(**given: Any) -> None:
        command(_choices(**{name: given.pop(name) for name in shared}), **given)

    parameters = [*own, *shared.values()]
    vars(chosen)["__signature__"] = inspect.Signature(parameters)
    chosen.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return chosen
