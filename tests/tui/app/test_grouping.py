import numpy as np
import pytest
from textual.events import MouseMove

from search.files import results_of_files
from search.options import Method
from tui.app.messages import Reopen, SelectNode, UseResults


async def test_alpha_steps_through_every_cut_and_keeps_colours_and_selection(using):
    async with using(alpha=0.0, size=(100, 24)) as user:
        await user.press("down")
        document, steps = user.view.document, user.view.exploration.steps
        assert len(steps) > 3
        for alpha, count in steps[1:]:
            before = {node.key: user.view.colours[node.key] for node in user.tops}
            await user.press("right_square_bracket")
            after = {node.key: user.view.colours[node.key] for node in user.tops}
            assert user.view.exploration.alpha == alpha and f"{count} groups · α = {alpha:g}" in user.text()
            assert all(after[key] == colour for key, colour in before.items() if key in after)
            assert len(set(after.values())) == len(after)
            assert user.view.document == document and document in user.view.node.members
        await user.click("◆", user.panels.alpha)
        assert user.view.alpha == steps[-1][0]
        await user.pilot.click(user.panels.alpha, offset=(3, 2))
        await user.wait()
        assert len(user.tops) == 1


async def test_a_group_splits_to_any_depth_and_stays_open_while_it_survives(using):
    async with using(groups=(4, 3)) as user:
        await user.press("D", "down", "right")
        parent = user.view.node
        children = user.view.cut.children(parent)
        assert len(children) == 3 and user.text(user.panels.groups).count("fcm") == 3
        assert {label[3] for label in user.panels.sphere.picture.labels} >= set(children)
        await user.press("greater_than_sign", "greater_than_sign")
        assert len(user.view.node.group.lineage) == 3 and "layer 3" in user.text(user.panels.sphere)
        key = user.view.node.key
        await user.press("left_square_bracket", "right_square_bracket")
        assert key in user.view.cut.nodes
        user.app.explorer.post(SelectNode(user.view.cut.nodes[key]))
        await user.press("less_than_sign", "less_than_sign")
        assert user.view.node.key == parent.key and "fcm" not in user.text(user.panels.groups)


async def test_the_dendrogram_has_a_cut_line_that_follows_alpha(using):
    async with using(groups=(4,)) as user:
        await user.press("d", "2", "z")

        def cut():
            rows = [row for row in user.text(user.panels.dendrogram).split("\n") if "●" in row]
            return sum("╂" in row for row in rows), len(rows)

        finest = user.view.exploration.steps[-1][1]
        assert cut() == (len(user.tops), finest)
        await user.pilot.click(user.panels.dendrogram, offset=(2, 3))
        await user.wait()
        assert cut() == (1, finest)


async def test_the_sphere_turns_to_the_selection_and_selects_by_click(using):
    async with using(groups=(4,)) as user:
        sphere = user.panels.sphere
        for _ in user.tops:
            await user.press("full_stop")
            *_, [depth] = sphere.camera.project(np.array([user.view.node.group.position]), 50, 20)
            assert depth > 0.999
            cells = [
                (row, at) for column, row, length, _ in sphere.picture.labels for at in range(column, column + length)
            ]
            assert len(cells) == len(set(cells))
        column, row, _, node = next(label for label in sphere.picture.labels if label[3] is not user.view.node)
        await user.pilot.click(sphere, offset=(column + 1, row + 1))
        await user.wait()
        assert user.view.node is node and node.label in user.panels.documents.border_title
        labelled = {row for _, row, _, _ in sphere.picture.labels}
        (x, y), document = next(dot for dot in sphere.picture.dots.items() if dot[0][1] not in labelled)
        await user.pilot.click(sphere, offset=(x + 1, y + 1))
        await user.wait()
        assert user.panels.documents.rows[user.panels.documents.cursor] == document
        assert user.view.title(document) in user.text(user.panels.preview)

        before, picture = sphere.camera, user.text(sphere)
        await user.press("l", "plus")
        assert sphere.camera.longitude > before.longitude and sphere.camera.zoom > 1 and user.text(sphere) != picture
        before, document = sphere.camera, user.view.document
        await user.pilot.mouse_down(sphere, offset=(20, 10))
        sphere.post_message(MouseMove(sphere, 24, 10, 4, 0, 1, False, False, False))
        await user.pilot.mouse_up(sphere, offset=(24, 10))
        assert sphere.camera.longitude < before.longitude and user.view.document == document


async def test_marking_regrouping_dropping_and_going_back(using):
    async with using(groups=(4,)) as user:
        whole = user.view
        await user.press("down", "space", "down", "space")
        marked = [node for node in user.tops if node.key in whole.marked]
        assert user.text(user.panels.groups).count("✔") == 2
        await user.press("r")
        assert user.ids == {whole.results.entries[each].id for node in marked for each in node.members}
        assert "mercury › " in user.text()
        narrowed = user.ids
        await user.press("down")
        typical = user.selected
        await user.press("x")
        assert user.ids < narrowed and typical not in user.ids and "without" in user.text()
        await user.press("b")
        assert user.ids == narrowed
        await user.click("mercury ›")
        assert user.view is whole


async def test_outliers_and_bridges_have_their_own_lists(using):
    async with using(groups=(4,)) as user:
        await user.press("u")
        assert "Odd one" in user.text(user.panels.documents) and "outlier" in user.text(user.panels.preview)
        await user.press("u")
        assert sorted(user.panels.documents.rows) == user.view.exploration.bridges.tolist()
        assert user.view.node.label == "Bridges"


async def test_the_dialog_switches_similarity_weighting_relation_and_method(using):
    async with using() as user:
        await user.press("m", "down", "right", "right", "down", "right", "down", "right", "enter")
        assert "alpha · lsa · tf · minkowski" in user.text() and user.view.exploration.options.relation == "minkowski"
        await user.press("m")
        await user.click("fcm")
        await user.click("Regroup", user.app.screen.query_one(".dialog"))
        assert "Groups by fcm" in user.text() and user.panels.alpha not in user.panels.showing


@pytest.mark.parametrize("method", [Method.SOM, Method.HSOM])
async def test_a_map_is_a_labelled_grid(using, method):
    async with using(method=method, groups=(4,)) as user:
        grid = user.panels.grid
        assert all(node.label.split()[0][:8] in user.text(grid) for node in user.tops)
        await user.press("2", "right")
        first = user.view.node
        await user.press("down")
        assert user.view.node.group.position[1] > first.group.position[1]
        await user.press("less_than_sign", "full_stop")
        cell = user.view.node
        await user.press("greater_than_sign")
        assert bool(user.told) == (method == Method.SOM)
        assert (f"Map of {cell.label}" in user.text(grid)) == (method == Method.HSOM)


async def test_a_table_shows_its_rows_and_can_be_saved(using, tmp_path):
    rows = (f"r{n},{n % 2 * 50 + n / 10},{'' if n == 3 else n % 2 * 9 + n / 20}\n" for n in range(30))
    (tmp_path / "table.csv").write_text("id,length,weight\n" + "".join(rows))
    results = results_of_files(tmp_path / "table.csv", None)
    async with using(collection=None, first=UseResults(results), groups=(2,)) as user:
        await user.press("1", "down", "m")
        assert "Scale" in user.text() and "Similarity" not in user.text()
        await user.press("escape", "S")
        await user.fill("rows")
        shown = user.text(user.panels.groups)
        assert "high length" in shown and "Column" in user.text(user.panels.preview)
    (tmp_path / "table.csv").unlink()
    async with using(first=Reopen("rows")) as user:
        assert np.array_equal(user.view.results.features.values, results.features.values, equal_nan=True)
        assert user.text(user.panels.groups) == shown


async def test_the_first_screen_uses_plain_words(using):
    async with using(groups=(4,)) as user:
        assert not any(word in user.text() for word in ("tfidf", "Exact classes"))
        await user.press("D", "down")
        assert "alpha · auto · tfidf · neighbours" in user.text() and "Exact classes" in user.text()


async def test_a_group_shows_its_key_terms_and_a_telling_sentence(using, add_files):
    ferns = "The tree fern unrolls its fronds in the shade of the {}, and then it sheds its spores."
    ships = "The cargo ship left the harbour on {} with a crew of twelve and a load of coal."
    texts = [ferns.format(each) for each in ("oak", "elm", "ash", "yew")]
    texts += [ships.format(each) for each in ("Monday", "Tuesday", "Friday", "Sunday")]
    add_files(
        {f"{n}.txt": f"Note {n}\n\n{text}\n\n{' '.join(f'w{n}x{k}' for k in range(9))}" for n, text in enumerate(texts)}
    )
    async with using("", collection="files", groups=(2,)) as user:
        assert "“The tree fern unrolls" in user.text(user.panels.summary)
        await user.press("down", "down")
        group, shown = user.view.node.group, user.text(user.panels.documents).split("\n")
        assert group.terms[0] in shown[1] and f"“{group.sentence.text[:20]}" in shown[2]


async def test_a_group_of_over_half_the_results_opens_already_split(using):
    async with using(groups=(1,)) as user:
        assert len(user.view.cut.children(user.tops[0])) > 1 and "╰┄" in user.text(user.panels.groups)


async def test_the_tree_gets_its_rows_before_the_sphere(using):
    async with using(size=(120, 36), groups=(4,)) as user:
        for _ in range(len(user.view.exploration.steps)):
            assert "Bridges" in user.text(user.panels.groups)
            await user.press("right_square_bracket")
        assert len(user.tops) > 10


async def test_the_sphere_narrows_to_the_part_in_view(using):
    async with using(groups=(4,)) as user:
        await user.press("down", "2", "plus", "plus", "plus")
        whole, shown = user.view, set(user.panels.sphere.picture.dots.values())
        await user.press("V")
        assert {whole.results.entries[each].id for each in shown} <= user.ids and len(user.ids) < 100
        assert "› the part in view" in user.text()


async def test_the_map_keeps_its_size_while_groups_join_and_part_again(using):
    async with using(groups=(9,), size=(160, 36)) as user:
        size, count = user.panels.sphere.size, len(user.tops)
        await user.press("left_square_bracket", "left_square_bracket")
        assert len(user.tops) < count and user.panels.sphere.size == size
        await user.press("right_square_bracket", "right_square_bracket")
        assert len(user.tops) == count and user.panels.sphere.size == size
