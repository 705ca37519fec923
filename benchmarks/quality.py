"""Scores the groups against labelled result lists, beside the peers that pip installs."""

import importlib.util
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.metrics import adjusted_rand_score
from threadpoolctl import threadpool_limits

from benchmarks.embedding import document_embeddings
from benchmarks.grouping import as_documents, as_texts, baseline, grouped
from benchmarks.harness import Row, duration, main, records, timed
from repository.analysis.body import title_and_body
from repository.analysis.stop_words import stop_words
from repository.documents import Document
from repository.errors import UnreadableError
from repository.readers.formats import read_file
from search.options import Fuzziness, Method, Relation, Similarity, Weighting

PUBLIC = ("ambient", "semeval", "newsgroups", "reuters")
_LINUX_PAGES = Path("/usr/share/doc/linux-doc-6.1/html")
_OFFICE_HELP = Path("/usr/share/libreoffice/help/ca/text")
_OTHER_SIMILARITIES = Similarity.EMBEDDING, Similarity.LSA, Similarity.WORDNET
_UNTELLING = {"also", "and", "are", "for", "from", "its", "known", "name", "that", "the", "was", "which", "with"}


@dataclass(frozen=True)
class Case:
    query: str
    documents: list[Document]
    truth: list[str | None]
    """None for a document that has no label, or several."""
    descriptions: dict[str, str]


Grouper = Callable[[Case], tuple[np.ndarray, list[str]]]
"""Gives each document's group, or -1, and the groups' names."""


def public_cases(data: Path, name: str) -> list[Case]:
    return [
        Case(
            each["query"],
            as_documents(each["documents"]),
            [row["labels"][0] if len(row["labels"]) == 1 else None for row in each["documents"]],
            each["subtopics"],
        )
        for each in records(data / "result-lists" / f"{name}.jsonl.gz")
    ]


def drawn_cases(documents: list[Document], labels: list[str], count: int = 20) -> list[Case]:
    """Lists for random words of a labelled collection: the 200 documents in which each is densest."""
    counts = [Counter(re.findall(r"[^\W\d_]{4,}", text.lower())) for text in as_texts(documents)]
    spread = Counter(word for own in counts for word in own)
    stop = stop_words("en") | stop_words("ca")
    words = sorted(word for word, found in spread.items() if 120 <= found <= len(documents) / 4 and word not in stop)
    cases = []
    for word in random.Random(2027).sample(words, count):
        density = {index: own[word] / (own.total() + 100) for index, own in enumerate(counts) if word in own}
        best = sorted(density, key=density.__getitem__, reverse=True)[:200]
        cases.append(Case(word, [documents[index] for index in best], [labels[index] for index in best], {}))
    return cases


def folder_cases(root: Path) -> list[Case]:
    """A page's label is its top folder."""
    pages = [page for page in sorted(root.glob("*/**/*.html")) if "translations" not in page.parts]
    read = [(found, page.relative_to(root).parts[0]) for page in pages for found in _readable(page)]
    return drawn_cases(*map(list, zip(*read, strict=True)))


def _readable(page: Path) -> list[Document]:
    """The page without its menus, which would tell the baseline its folder."""
    try:
        return [Document(found.id, *title_and_body(found)) for found in read_file(page) if isinstance(found, Document)]
    except UnreadableError:
        return []


def ours(case: Case, **options: object) -> tuple[np.ndarray, list[str]]:
    exploration = grouped(case.documents, case.query, **options)
    return exploration.labels, [group.label for group in exploration.groups]


def kmeans(case: Case) -> tuple[np.ndarray, list[str]]:
    return baseline(as_texts(case.documents)), []


def bertopic(case: Case) -> tuple[np.ndarray, list[str]]:
    from bertopic import BERTopic
    from umap import UMAP

    vectors = document_embeddings(case.documents)
    reducer = UMAP(n_neighbors=15, n_components=5, min_dist=0, metric="cosine", random_state=0)  # its default, seeded
    model = BERTopic(min_topic_size=5, umap_model=reducer, language=None)
    found = np.array(model.fit_transform(as_texts(case.documents), vectors)[0])
    return found, [" ".join(word for word, _ in model.get_topic(topic)[:3]) for topic in range(found.max() + 1)]


def _stubs(text: str, limit: int | None = None) -> set[str]:
    words = re.findall(r"\w+", text.lower())[:limit]
    return {word.rstrip("s")[:5] for word in set(words) - _UNTELLING if len(word) > 2}


def figures(case: Case, grouper: Grouper) -> tuple[float, ...]:
    """ARI, label hits, the share unplaced, the number of groups, and the time."""
    made: list[tuple[np.ndarray, list[str]]] = []
    seconds = timed(lambda: made.append(grouper(case)))
    found, names = made[0]
    judged = [
        (label, group if group >= 0 else -1 - n)
        for n, (label, group) in enumerate(zip(case.truth, found, strict=True))
        if label
    ]
    leading = {
        group: Counter(label for label, own in judged if own == group).most_common(1)[0][0] for _, group in judged
    }
    hits = [
        group >= 0 and leading[group] == label and bool((_stubs(names[group], 3) - _stubs(case.query)) & _stubs(about))
        for label, group in judged
        if names and not (about := case.descriptions.get(label, "Other")).startswith("Other")
    ]
    unplaced = np.mean((found < 0) | (np.bincount(found + 1)[found + 1] == 1))
    ari = adjusted_rand_score(*zip(*judged, strict=True))
    return ari, np.mean(hits) if hits else np.nan, unplaced, len(set(found) - {-1}), seconds


def scored(sets: dict[str, list[Case]], grouper: Grouper) -> tuple[str, np.ndarray]:
    """Each set's ARI, and the means of the sets' figures."""
    means = []
    for cases in sets.values():
        table = np.ma.masked_invalid([figures(case, grouper) for case in cases])
        means.append(table.mean(axis=0))
    return " / ".join(f"{own[0]:.2f}" for own in means), np.ma.vstack(means).mean(axis=0).filled(np.nan)


def summary(name: str, each: str, means: np.ndarray) -> Row:
    ari, hits, unplaced, groups, seconds = means
    labels = "" if np.isnan(hits) else f"label hits {hits:.3f}, "
    return Row(
        name,
        f"ARI {ari:.3f} ({each})",
        "",
        f"{labels}{unplaced:.0%} unplaced, {groups:.0f} groups, {duration(seconds)}",
    )


def measure(data: Path) -> Iterator[Row]:
    public = {name: public_cases(data, name) for name in PUBLIC}
    others: dict[str, Grouper] = {
        **{f"`--similarity {each}`": partial(ours, similarity=each) for each in _OTHER_SIMILARITIES},
        "`--weighting tf`": partial(ours, weighting=Weighting.TF),
        "`--relation minkowski`": partial(ours, relation=Relation.MINKOWSKI),
        **{f"`--method {each}`": partial(ours, method=each) for each in Method if each != Method.ALPHA},
        "`--method fcm --fuzziness entropy`": partial(ours, method=Method.FCM, fuzziness=Fuzziness.ENTROPY),
        "The baseline": kmeans,
    }
    if importlib.util.find_spec("bertopic"):
        others["BERTopic, `min_topic_size=5`"] = bertopic
    with threadpool_limits(1):
        each, means = scored(public, ours)
        yield replace(summary("Default", each, means), target="ARI ≥ 0.47", met=bool(means[0] >= 0.47))
        yield Row("Default: label hits", f"{means[1]:.3f}", target="≥ 0.45", met=bool(means[1] >= 0.45))
        yield Row("Default: unplaced", f"{means[2]:.1%}", target="≤ 8%", met=bool(means[2] <= 0.08))
        for name, grouper in others.items():
            yield summary(name, *scored(public, grouper))

        posts = records(data / "newsgroups.jsonl.gz")
        drawn = {"posts": drawn_cases(as_documents(posts), [post["labels"][0] for post in posts])}
        drawn |= {
            name: folder_cases(root)
            for name, root in (("linux", _LINUX_PAGES), ("office", _OFFICE_HELP))
            if root.exists()
        }
        for name, grouper in ("default", ours), ("the baseline", kmeans):
            yield summary(f"Fresh lists ({' / '.join(drawn)}), {name}", *scored(drawn, grouper))


if __name__ == "__main__":
    main(measure)
