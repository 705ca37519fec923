"""One suite for every method: the report's promises on ordinary, empty, tiny, identical and shuffled input."""

import json
import random
from dataclasses import replace

import numpy as np
import pytest

from repository.documents import Document
from search.exploration import explore
from search.options import Fuzziness, Method, Options, Relation, Similarity, Weighting
from search.query.result_set import FeatureMatrix, results_of_documents
from search.report import report
from tests.topics import documents, explored, topics_in

WAYS = [
    *({"method": method} for method in Method),
    {"method": Method.FCM, "fuzziness": Fuzziness.ENTROPY},
    {"relation": Relation.MINKOWSKI, "minkowski": 1},
    {"similarity": Similarity.LSA},
    {"weighting": Weighting.TF, "min_documents": 3},
]
every_way = pytest.mark.parametrize("way", WAYS, ids=lambda way: "-".join(map(str, way.values())))


def texts(*given):
    return [Document(str(number), "", text) for number, text in enumerate(given)]


ODD = {
    "none": [],
    "one": documents(1),
    "two": documents(2),
    "five": documents(5),
    "thirteen": documents(13),
    "empty": texts("", "", ""),
    "only the query": texts("mercury", "Mercury, mercury!"),
    "identical": texts(*["apples and pears grow on trees"] * 6, "the of and"),
    "unrelated": texts(*(f"{letter * 5} {letter * 7}" for letter in "abcdefghijklmnop")),
    "numbers": texts(*(f"{number} {number + 1}" for number in range(20))),
    "pairs": texts(*(f"{letter * 5} {letter * more}" for letter in "abcdefghijklmnop" for more in (6, 7))),
}


def check_groups(groups, inherited, on_grid, labels=()):
    """`inherited` has the membership that each document shares out among the groups."""
    shares = {}
    for group in groups:
        assert group["members"]
        assert group["label"].casefold() not in labels
        assert set(group["typical"]) <= {member["id"] for member in group["members"]}
        if on_grid:
            assert [type(value) for value in group["position"]] == [int, int]
        else:
            assert np.linalg.norm(group["position"]) == pytest.approx(1, abs=1e-3)
        for member in group["members"]:
            shares.setdefault(member["id"], []).append(member["membership"])
        if group["children"]:
            own = {member["id"]: member["membership"] for member in group["members"]}
            check_groups(group["children"], own, on_grid, (*labels, group["label"].casefold()))
    assert len({group["label"].casefold() for group in groups}) == len(groups)
    assert shares.keys() == inherited.keys()
    for name, own in shares.items():
        assert 0 < sum(own) <= inherited[name] + 1e-3
        assert min(own) >= max(own) / 2 - 1e-4
        assert max(own) >= inherited[name] / len(groups) - 1e-4


def checked(exploration):
    data = json.loads(json.dumps(report(exploration, depth=3), allow_nan=False))
    names = [document["id"] for document in data["documents"]]
    assert names == [entry.id for entry in exploration.results.entries]
    on_grid = exploration.options.method in (Method.SOM, Method.HSOM)
    assert all(len(document["position"]) == 3 - on_grid for document in data["documents"])
    check_groups(data["groups"], dict.fromkeys(set(names) - set(data["outliers"]), 1), on_grid)
    if exploration.options.method != Method.ALPHA:
        assert data["alpha"] is data["levels"] is data["classes"] is None
    else:
        assert data["levels"] == sorted(set(data["levels"]))
        assert data["sample"] or sorted(name for members in data["classes"] for name in members) == sorted(names)
    return data


def outline(groups):
    return {
        group["label"]: ({m["id"]: round(m["membership"], 3) for m in group["members"]}, outline(group["children"]))
        for group in groups
    }


@every_way
def test_finds_the_topics(way):
    exploration = explored(documents(90), groups=(3,), **way)
    checked(exploration)
    assert sorted(map(sorted, (topics_in(exploration, group) for group in exploration.groups))) == [
        ["heavy"],
        ["rock"],
        ["solar"],
    ]


@every_way
@pytest.mark.parametrize("case", ODD)
@pytest.mark.parametrize("groups", [(), (3,)])
def test_odd_input(way, case, groups):
    checked(explored(ODD[case], groups=groups, **way))


@every_way
def test_order_does_not_matter(way):
    given = documents(60, topics=4)
    shuffled = random.Random(0).sample(given, len(given))
    assert outline(checked(explored(given, **way))["groups"]) == outline(checked(explored(shuffled, **way))["groups"])


@every_way
def test_identical_documents_get_identical_memberships(way):
    given = documents(40)
    exploration = explored([*given, replace(given[7], id="copy")], **way)
    assert checked(exploration)["documents"][-1]["duplicate_of"] == given[7].id
    assert exploration.memberships(7) == exploration.memberships(40) != []


def table(values):
    values = np.array(values, float)
    results = results_of_documents(texts(*[""] * len(values)))
    return replace(
        results,
        features=FeatureMatrix(tuple(chr(ord("a") + n % 26) * (1 + n // 26) for n in range(values.shape[1])), values),
    )


@pytest.mark.parametrize("method", Method)
@pytest.mark.parametrize(
    "values",
    [
        [[1]],
        [[1, 2]] * 9,
        [[1e300, 1e-300], [-1e300, 0], [3e299, 2e-300]],
        np.random.default_rng(0).normal(size=(12, 300)),
        [[0], [1]],
        [[1, np.nan], [2, np.nan], [np.nan, np.nan]],
        [[n % 2, 1e30] for n in range(30)],
    ],
)
def test_odd_tables(method, values):
    checked(explore(table(values), Options(method)))


@pytest.mark.parametrize("method", Method)
@pytest.mark.parametrize("size", [90, 2400])
def test_tables_are_named_by_their_telling_columns(method, size):
    labels = np.arange(size) % 3
    values = (np.eye(3)[labels] * 12 + np.random.default_rng(0).normal(size=(size, 3))) * [1, 1000, 0.001]
    exploration = explore(table(values), Options(method, groups=(3,)))
    checked(exploration)
    for group in exploration.groups:
        (label,) = set(labels[group.members])
        assert group.label.startswith(f"high {'abc'[label]}")
        assert exploration.reasons(group.typical[0], group)[0].endswith(f"high {'abc'[label]}")


@pytest.mark.parametrize("method", [Method.ALPHA, Method.FCM])
def test_a_row_with_a_missing_value_stays_in_its_group(method):
    values = np.repeat([[100.0, 100], [50, 50], [0, 0]], 20, axis=0) + np.random.default_rng(0).random((60, 2))
    values[0, 1] = np.nan
    exploration = explore(table(values), Options(method, groups=(3,)))
    assert exploration.memberships(0)[0][1] > 0.99
    assert exploration.labels[0] == exploration.labels[1]
    assert "1 in b" in exploration.notes[0]
