"""What the default method promises: nested cuts, memberships that mean something, and folded copies."""

import random
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from clustering.alpha_cut import min_core_size
from repository.documents import Document
from repository.errors import UsageError
from search.groups import Branch
from search.options import Method, Options, Relation, Scale
from search.report import report
from tests.topics import TOPICS, documents, explored, ids, text_on, topics_in


@pytest.mark.parametrize("count", [12, 40, 300, 2500])
def test_chooses_a_cut_at_the_topics(count):
    exploration = explored(documents(count, topics=4))
    assert [len(topics_in(exploration, group)) for group in exploration.groups] == [1] * 4
    assert len(exploration.outliers) <= 0.08 * count
    assert exploration.sampled == (2000 if count > 2000 else None)


@pytest.mark.parametrize("seed", range(5))
def test_raising_alpha_only_splits_groups(seed):
    exploration = explored(documents(150, topics=4, seed=seed))
    cuts = [exploration.at(alpha) for alpha, _ in exploration.steps]
    assert [len(cut.groups) for cut in cuts] == [count for _, count in exploration.steps]
    for coarse, fine in pairwise(cuts):
        assert len(set(zip(fine.labels, coarse.labels, strict=True))) == len(set(fine.labels)) > len(set(coarse.labels))
        assert (fine.positions == coarse.positions).all()
    for cut in cuts:
        labels = [set(cut.labels[members]) for members in cut.classes if len(members) >= min_core_size(150)]
        assert all(len(own) == 1 for own in labels)
        assert len(set().union(*labels)) == len(labels)


def test_a_group_that_survives_keeps_its_key_and_children():
    exploration = explored(documents(150, topics=4))
    finer = exploration.at(next(alpha for alpha, _ in exploration.steps if alpha > exploration.alpha))
    before = {group.key: group for group in exploration.groups}
    survivors = [group for group in finer.groups if group.key in before]
    assert len(survivors) == 3
    for group in survivors:
        assert [c.key for c in finer.children(group)] == [c.key for c in exploration.children(before[group.key])]


def test_a_cut_is_the_same_whichever_cuts_were_opened_before():
    given = documents(100, topics=2)
    stepped = explored(given)
    for alpha, _ in stepped.steps:
        assert report(stepped.at(alpha), depth=2) == report(explored(given, alpha=alpha), depth=2)


def test_a_group_with_over_half_of_the_results_is_dominant():
    given = documents(120, topics=3)
    assert explored(given).dominant is None
    exploration = explored([d for n, d in enumerate(given) if n % 3 == 0 or n < 36], groups=(3,))
    assert topics_in(exploration, exploration.dominant) == {"solar"}
    assert [bool(group["children"]) for group in report(exploration)["groups"]] == [True, False, False]


@pytest.mark.parametrize(("size", "is_open"), [(20, False), (200, True)])
def test_a_group_that_dwarfs_the_others_is_dominant_only_in_an_overview(size, is_open):
    chance, sizes = random.Random(0), [7 * size // 2, size, size, size, size]
    texts = [
        " ".join(chance.choices([f"{t}{w}x" for w in "bcdfghjklmnp"], k=20))
        for t, n in zip("bcdfg", sizes, strict=True)
        for _ in range(n)
    ]
    exploration = explored([Document(str(n), "", text) for n, text in enumerate(texts)], groups=(5,))
    assert [len(group.members) for group in exploration.groups] == pytest.approx(sizes, rel=0.1)
    assert (exploration.dominant is exploration.groups[0]) == is_open


def test_children_share_out_their_parent_at_every_cut():
    exploration = explored(documents(120, topics=1))
    for alpha, _ in exploration.steps:
        cut = exploration.at(alpha)
        for group in cut.groups:
            children = cut.children(group)
            assert {member for child in children for member in child.members} == set(group.members)


def test_the_dendrogram_holds_every_group_below_the_cut():
    exploration = explored(documents(150, topics=4)).at(1)
    assert isinstance(exploration.dendrogram, Branch)
    assert set(exploration.dendrogram.groups) == set(exploration.groups)
    assert [len(part.groups) > 1 for part in exploration.dendrogram.parts if part.alpha > 0.9] == [True] * 4


@pytest.mark.parametrize("count", [30, 120, 2400])
def test_a_text_on_two_topics_is_in_both(count):
    chance = random.Random(1)
    joined = [
        Document(f"both-{n}", "", f"{text_on('solar system', chance)} {text_on('rock band', chance)}") for n in range(2)
    ]
    exploration = explored([*joined, *documents(count)], groups=(3,))
    for document in range(2):
        groups = [group for group, _ in exploration.memberships(document)]
        assert sorted(min(topics_in(exploration, group) - {"both"}) for group in groups) == ["rock", "solar"]
        assert document in exploration.bridges
    assert np.median(exploration.groups[0].memberships) > 0.9


@pytest.mark.parametrize("count", [2, 3, 7, 200])
def test_memberships_never_go_uniform_at_any_depth(count):
    exploration = explored(documents(count, topics=1))
    groups, inherited, depth = exploration.groups, np.ones(count), 0
    groups = groups if len(groups) > 1 else exploration.children(groups[0])
    while len(groups) > 1:
        strongest = np.zeros(count)
        for group in groups:
            np.maximum.at(strongest, group.members, group.memberships / inherited[group.members])
        assert strongest[strongest > 0].mean() > 1 / len(groups) + 0.15
        inherited[groups[0].members] = groups[0].memberships
        groups, depth = exploration.children(groups[0]), depth + 1
    assert depth >= (3 if count == 200 else 1)


def test_says_why_a_document_is_in_its_group():
    exploration = explored(documents(60))
    group = exploration.memberships(0)[0][0]
    child = next(child for child in exploration.children(group) if 0 in child.members)
    for reasons in exploration.reasons(0, group), exploration.reasons(0, child):
        assert reasons
        assert all(reason in exploration.reader.documents([0])[0].text for reason in reasons)
    assert set(exploration.reasons(0, group)) <= {"solar", "system", "solar system", *TOPICS["solar system"].split()}


def test_similar_documents_narrow_as_alpha_rises():
    exploration = explored(documents(60))
    wide, narrow = exploration.at(0.5).similar(0), exploration.at(0.995).similar(0)
    assert len(wide) > len(narrow)
    assert {name.split("-")[0] for name in ids(exploration, [index for index, _ in wide])} == {"solar"}
    assert all(degree >= 0.995 for _, degree in narrow)


def test_near_duplicates_fold_and_make_no_topic():
    notice = text_on("roman god", random.Random(5), 60)
    copies = [Document(f"copy-{n}", f"Notice {n}", f"{notice} sent {n}") for n in range(40)]
    exploration = explored([*documents(60), *copies])
    assert exploration.originals.tolist() == [*range(60), *[60] * 40]
    assert len(exploration.groups) == 3
    assert all(topics_in(exploration, group) != {"copy"} for group in exploration.groups)


def test_a_document_near_no_group_is_an_outlier():
    given = documents(60)
    exploration = explored([*given, replace(given[0], id="odd", title="", text="Knead the dough and bake it.")])
    assert "odd" in ids(exploration, exploration.outliers)


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"method": Method.FCM, "alpha": 0.5}, "--alpha"),
        ({"method": Method.SOM, "relation": Relation.MINKOWSKI}, "--relation"),
        ({"minkowski": 1}, "--minkowski"),
        ({"relation": Relation.MINKOWSKI, "delta": float("nan")}, "--delta"),
        ({"alpha": 1.5}, "--alpha"),
        ({"groups": (0,)}, "--groups"),
        ({"scale": Scale.NONE}, "--scale"),
    ],
)
def test_refuses_an_option_by_name(options, named):
    with pytest.raises(UsageError, match=named):
        explored(documents(3), **options)


def test_switching_method_drops_what_it_cannot_use():
    options = Options(alpha=0.5, relation=Relation.MINKOWSKI, ignore=("a",))
    assert options.with_method(Method.HSC) == Options(Method.HSC, ignore=("a",))
