import random

import numpy as np
import pytest

from repository.documents import Document
from search.corrections import Anchor, Correction, corrected
from search.exploration import explore
from search.groups import Branch
from search.options import Options
from search.query.result_set import results_of_documents
from search.report import report
from search.selection import Selection

TOPICS = "orbit crater comet", "toxic vapour amalgam", "guitar album encore", "temple altar priest", "fern moss spore"


@pytest.fixture(scope="module")
def base():
    chance = random.Random(0)
    texts = [" ".join(chance.choices(topic.split(), k=12)) + f" own{n}" for topic in TOPICS for n in range(8)]
    documents = [Document(str(number), "", text) for number, text in enumerate(texts)]
    return explore(results_of_documents(documents), Options(groups=(5,)))


@pytest.mark.parametrize("seed", range(10))
def test_any_run_of_corrections_leaves_whole_groups_at_every_cut(base, seed):
    chance, corrections, exploration = random.Random(seed), [], base
    for number in range(6):
        picked = chance.sample(exploration.groups, min(2, len(exploration.groups)))
        kind, document = chance.choice(["rename", "merge", "move"]), chance.randrange(len(base.results))
        anchors = tuple(map(Anchor.of, picked if kind == "merge" else picked[:1]))
        corrections.append(Correction(kind, anchors, f"name {number}", document))
        exploration = corrected(exploration, corrections)
        if kind == "move":
            assert [group.key for group, _ in exploration.memberships(document)] == [picked[0].key]
        elif len(picked) > 1:
            [group] = [group for group in exploration.groups if group.label == f"name {number}"]
            assert set(group.members) == set(np.concatenate([anchor.members for anchor in anchors]))
    for alpha, _ in base.steps:
        cut = exploration.at(alpha)
        root = cut.dendrogram
        assert set(root.groups if isinstance(root, Branch) else [root]) == set(cut.groups)
        assert all(len(set(group.members)) == len(group.members) == len(group.memberships) > 0 for group in cut.groups)
        assert set(cut.outliers) <= set(base.at(alpha).outliers) and report(cut, 2)["groups"]
    assert [group.label for group in corrected(exploration, []).groups] == [group.label for group in base.groups]


def test_a_name_rests_where_its_group_is_lost_in_a_larger_one(base):
    renamed = corrected(base, [Correction("rename", (Anchor.of(base.groups[0]),), "Mine")])
    assert [group.label == "Mine" for group in renamed.at(0).groups] == [False]
    assert "Mine" in [group.label for group in renamed.at(0).at(base.alpha).groups]


def test_a_selection_has_its_documents_in_their_groups_and_no_others(base):
    first, second = base.groups[:2]
    chosen = [base.results.entries[index] for index in (*first.members[:2], second.members[0])]
    groups = report(Selection(base, chosen), 2)["groups"]
    found = {group["label"]: {member["id"] for member in group["members"]} for group in groups}
    assert found == {first.label: {chosen[0].id, chosen[1].id}, second.label: {chosen[2].id}}
