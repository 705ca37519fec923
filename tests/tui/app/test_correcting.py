"""The user's corrections to the groups."""

import json

import numpy as np

from tui.app.messages import Reopen


def labels(user):
    return {node.label: len(node.members) for node in user.tops}


async def test_a_new_name_lasts_through_other_cuts_and_methods_until_it_is_undone(using):
    async with using(groups=(4,)) as user:
        await user.press("down", "R")
        before, members = labels(user), user.view.node.members
        await user.fill("[b]Mine")
        assert "[b]Mine" in user.text(user.panels.groups) and user.view.node.label == "[b]Mine"
        await user.press("right_square_bracket", "left_square_bracket")
        assert labels(user)["[b]Mine"] == len(members)
        await user.press("m", "down", "down", "right", "enter")
        assert "[b]Mine" in labels(user)
        await user.press("m", "down", "down", "right", "enter", "Z")
        assert labels(user) == before


async def test_merged_groups_are_one_that_still_splits(using):
    async with using(groups=(4,)) as user:
        await user.press("down", "space", "down", "space")
        members = np.unique(np.concatenate([node.members for node in user.view.chosen]))
        await user.press("J")
        await user.fill("Both")
        assert len(user.tops) == 3 and sorted(user.view.node.members) == members.tolist()
        assert user.text(user.panels.groups).count("●") == 3
        await user.press("right", "d")
        children = user.view.cut.children(user.view.node)
        assert len(children) > 1 and set(np.concatenate([node.members for node in children])) == set(members)
        await user.press("J", "enter", "enter")
        assert len(user.tops) == 2


async def test_corrections_are_saved_and_exported(using, tmp_path):
    async with using(groups=(4,)) as user:
        await user.press("down", "right", "down", "R")
        await user.fill("Child")
        await user.press("u", "P")
        moved, index = user.selected, user.view.document
        await user.click("Child", user.app.screen.query_one(".dialog"))
        assert user.view.strongest_node(index).label == "Child" and index not in user.view.exploration.outliers
        await user.press("S", "enter")
    async with using(first=Reopen("mercury")) as user:
        await user.press("E")
        await user.fill(str(tmp_path / "groups.json"))
    report = json.loads((tmp_path / "groups.json").read_text())
    [(top, child)] = [(top, each) for top in report["groups"] for each in top["children"] if each["label"] == "Child"]
    assert top["members"][0]["id"] == child["members"][0]["id"] == moved and moved not in report["outliers"]


async def test_a_banned_word_leaves_the_names_until_it_is_undone(using):
    async with using(groups=(4,)) as user:
        before = labels(user)
        word = user.tops[0].label.replace(",", " ").split()[0]
        await user.press("B")
        await user.fill(word)
        assert not any(word in f"{node.label} {node.about}" for node in user.tops)
        await user.press("ctrl+z")
        assert labels(user) == before
