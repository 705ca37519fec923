"""Repeats the experiments of Gupta, Tyagi and Bhatia, and of Torra, Miyamoto and Lanau."""

import csv
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.datasets import load_iris
from sklearn.metrics import adjusted_rand_score

from benchmarks.harness import Row, main
from clustering.sammon import stress
from clustering.vectors import shares, squared_distances
from search.exploration import Exploration, explore
from search.files import results_of_files
from search.options import Method, Options, Relation, Scale
from search.query.result_set import ResultSet

_KEYWORDS = ["Crawler", "Search Engine", "Web", "Database"]
_DOCUMENTS = [["Crawler"], ["Search Engine", "Database"], ["Web"], ["Search Engine"], ["Crawler"], ["Web"]]
# From the second paper's tables 1 and 4, to check the groups by. Grouping never sees them.
_PLACES = {
    "uninhabited islands": """Ashmore and Cartier Islands; Baker Island; Bassas da India; Bouvet Island;
        Clipperton Island; Coral Sea Islands; Europa Island; French Southern; Glorioso Islands; Heard Island;
        Howland Island; Jan Mayen; Jarvis Island; Johnston Atoll; Juan de Nova Island; Kingman Reef; Midway Islands;
        Navassa Island; Palmyra Atoll; Paracel Islands; South Georgia; Spratly Islands; Tromelin Island; Wake Island""",
    "oceans": "Arctic Ocean; Atlantic Ocean; Indian Ocean; Pacific Ocean",
    "developed countries": """Australia; Austria; Belgium; Canada; Denmark; Finland; France; Germany, Federal; Greece;
        Iceland; Ireland; Italy; Japan; Luxembourg; New Zealand; Norway; Portugal; Spain; Sweden; Switzerland;
        United Kingdom; United States""",
    "Latin America": "Argentina; Brazil; Chile; Colombia; Ecuador; Mexico; Paraguay; Peru; Uruguay; Venezuela",
}


def table(values: np.ndarray) -> ResultSet:
    with tempfile.TemporaryDirectory() as folder:
        np.save(Path(folder, "table.npy"), values)
        return results_of_files(Path(folder, "table.npy"))


def gupta() -> Iterator[Row]:
    cases = [
        (0, 2, None, [0.585, 0.737, 1], "0.59, 0.74, 1"),
        (0, 1, 29**-0.5, [0.443, 0.629, 1], "0.45, 0.63, 1"),
        (0, 1, None, [0.571, 0.714, 1], ""),
        (-1, 2, None, [0.475, 0.585, 0.737, 1], "0.59, 0.74, 1"),
    ]
    for keyword, q, delta, expected, printed in cases:
        points = np.array([(number, _KEYWORDS.index(own[keyword])) for number, own in enumerate(_DOCUMENTS)])
        options = Options(relation=Relation.MINKOWSKI, minkowski=q, delta=delta, scale=Scale.NONE)
        levels = [round(level, 3) for level in explore(table(points), options).levels]
        work = f"Gupta, {'second' if keyword else 'first'} points, q = {q}{', δ = 1/√29' if delta else ''}"
        listed = ", ".join(f"{level:g}" for level in levels)
        yield Row(work, listed, printed and f"printed: {printed}", target="exact levels", met=levels == expected)


def factbook(data: Path) -> Iterator[Row]:
    results = results_of_files(data / "factbook-1990.jsonl.gz")
    exploration = explore(results, Options(Method.FCM, groups=(10, 4)))
    for kind, places in _PLACES.items():
        starts = tuple(" ".join(place.split()) for place in places.split(";"))
        wanted = {index for index, entry in enumerate(results.entries) if entry.title.startswith(starts)}
        top = max(exploration.groups, key=lambda group: len(wanted.intersection(group.members)))
        child = max(exploration.children(top), key=lambda group: len(wanted.intersection(group.members)))
        inside = [f"{len(wanted.intersection(g.members))} in “{g.label}” ({len(g.members)})" for g in (top, child)]
        together = len(wanted.intersection(top.members)) > len(wanted) / 2
        yield Row(f"Factbook, {len(wanted)} {kind}", inside[0], "", f"then {inside[1]}", "most in one group", together)


def stress_of(exploration: Exploration) -> str:
    """Of the groups' places against their centroids, and of the first thousand rows."""
    values = exploration.results.features.values
    points = (values - values.mean(axis=0)) / np.maximum(values.std(axis=0), 1e-12)
    centroids = np.vstack([shares(group.memberships[None]) @ points[group.members] for group in exploration.groups])
    layouts = (
        (centroids, [group.position for group in exploration.groups]),
        (points[:1000], exploration.positions[:1000]),
    )
    groups, rows = (stress(np.sqrt(squared_distances(x, x)), np.array(places)) for x, places in layouts)
    return f"stress {groups:.3f} (groups), {rows:.3f} (rows)"


def tables(data: Path) -> Iterator[Row]:
    with (data / "ionosphere.csv").open() as file:
        returns = [row[-1] for row in csv.reader(file)][1:]
    iris = load_iris()
    sets = (
        ("iris", table(iris.data), iris.target, 3),
        ("ionosphere", results_of_files(data / "ionosphere.csv"), returns, 2),
    )
    for name, results, truth, count in sets:
        for method in Method.ALPHA, Method.FCM, Method.HSC, Method.SOM:
            exploration = explore(results, Options(method, groups=(count,)))
            ari = adjusted_rand_score(truth, exploration.labels)
            target, met = ("≥ 0.6", ari >= 0.6) if name == "iris" else ("", None)
            placed = "" if exploration.grid else stress_of(exploration)
            yield Row(f"{name}, {count} groups, {method}", f"ARI {ari:.2f}", "", placed, target, met)

    abalone = results_of_files(data / "abalone.csv")
    for method in Method.ALPHA, Method.FCM, Method.HSC:
        exploration = explore(abalone, Options(method, groups=(10,)))
        x, y, z = exploration.positions.T
        cells = np.histogram2d(z, np.arctan2(y, x), 10, [(-1, 1), (-np.pi, np.pi)])[0]  # of equal area
        spread = f"in {np.count_nonzero(cells)} of 100 cells, at most {cells.max() / len(z):.0%} in one"
        yield Row(f"abalone, 10 groups, {method}", spread, "", stress_of(exploration))


def measure(data: Path) -> Iterator[Row]:
    yield from gupta()
    yield from factbook(data)
    yield from tables(data)


if __name__ == "__main__":
    main(measure)
