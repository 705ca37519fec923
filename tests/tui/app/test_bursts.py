"""Keys and clicks that come faster than the app draws."""

import random

import pytest
from textual.widgets import OptionList

from tui.app import saved
from tui.app.keys import BY_NAME

OUTSIDE = (0, 23)


@pytest.mark.parametrize("opener", ["S", "c", "m", "a", ":", "?"])
@pytest.mark.parametrize("closer", ["enter", "escape", OUTSIDE])
async def test_a_dialog_that_is_closed_twice_closes_once(using, opener, closer):
    async with using("dinghy", size=(100, 24)) as user:
        await user.press(opener)
        await user.burst(closer, closer, "escape")
        assert user.app.is_running and user.app.screen_stack == [user.app.explorer]


@pytest.mark.parametrize("opener", [":", "c"])
async def test_a_list_that_is_not_laid_out_can_be_paged(using, opener):
    async with using("dinghy") as user:
        await user.press(opener)
        options = user.app.screen.query_one(OptionList)
        while not options.option_count:
            await user.pilot.pause(0.01)
        options.styles.height = options.styles.width = 0
        await user.pilot.pause()
        options.set_options([f"option {number}" for number in range(20)])
        options.highlighted = 0
        await user.burst("pagedown", "pagedown", "pageup")
        assert user.app.is_running and options.highlighted == 8


async def test_text_typed_ahead_of_a_box_goes_into_it(using):
    async with using() as user:
        await user.burst(*"/queen", "enter")
        assert user.box.value == "queen" and "singer-0" in user.ids
        await user.burst(*"Squiz", "enter", "3", "down", "down", "down")
        assert saved.saved_names() == ["quiz"] and user.panels.documents.cursor == 3


@pytest.mark.parametrize("seed", range(4))
async def test_no_burst_ends_the_app(using, seed, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("search.web.ENGINES", {})
    (tmp_path / "few").mkdir()
    monkeypatch.setattr("tui.app.actions.asking.typed_path", lambda _: tmp_path / "few")  # not what the keys spell
    for name in ("leave", "open_original", "edit_original"):  # these leave the app
        monkeypatch.setitem(BY_NAME, name, BY_NAME["groups"])
    chance = random.Random(seed)
    keys = [key for action in BY_NAME.values() for key in action.keys.split(",") if key != "ctrl+q"]
    keys += ["enter", "escape", "down", "right", "left", "pagedown"] * 4
    async with using(size=(100, 30)) as user:
        for _ in range(12):
            if chance.random() < 0.2:
                await user.pilot.resize_terminal(chance.randint(20, 170), chance.randint(8, 50))
            clicks = [
                (chance.randrange(user.app.size.width), chance.randrange(user.app.size.height)) for _ in keys[:20]
            ]
            await user.burst(
                *(each for each in chance.choices(keys + clicks, k=8) for _ in range(chance.randint(1, 2)))
            )
            assert user.app.is_running
        user.complaints[:] = [each for each in user.complaints if each.startswith("Unexpected")]
        assert user.view.document is None or user.view.document in user.view.node.members
