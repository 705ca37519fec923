"""Layout, help, themes and snapshots. ALPHACUT_SNAPSHOTS=update writes the snapshots again."""

import os
from pathlib import Path

from tui.app.help import key_tables

PAGE = """# Ferns

A **fern** has no seeds, unlike a `List<T>`.

- fronds
- spores

```
def unroll(fern):
    return fern.frond
```

| Kind | Height |
|---|---|
| tree fern | 20 m |
"""


def check_snapshot(name, text):
    path = Path(__file__).with_name("snapshots") / f"{name}.txt"
    if os.environ.get("ALPHACUT_SNAPSHOTS") == "update":
        path.write_text(f"{text}\n", encoding="utf-8")
    assert f"{text}\n" == path.read_text(encoding="utf-8")


async def test_snapshots(using, add_files):
    add_files({"ferns.md": PAGE})
    async with using("fern", collection="files", size=(80, 24)) as user:
        await user.press("4", "z")
        check_snapshot("preview", "\n".join(user.text(user.panels.preview).split("\n")[3:]))
        await user.press("z", "c", "down", "enter")
        check_snapshot("before-a-web-query", user.text())
        await user.press("f1")
        check_snapshot("help", user.text())


async def test_every_pane_can_be_reached_and_given_the_full_screen_at_any_size(using):
    async with using(size=(80, 24)) as user:
        for size in ((80, 24), (120, 36), (200, 60)):
            await user.pilot.resize_terminal(*size)
            for pane in user.panels.available:
                assert user.app.focused is pane and pane.size.height >= 2 and pane.size.width >= 30
                assert "? Help" in user.text()
                await user.press("tab")
            await user.press("tab")
        assert user.panels.showing == user.panels.available
        await user.press("2", "z")
        assert user.panels.sphere.region.width == 200
        await user.press("escape")
        assert user.panels.sphere.region.width < 100


async def test_help_the_palette_the_footer_and_themes(using):
    async with using("") as user:
        await user.press("question_mark")
        assert "Take in four times as many matches" in user.text()
        await user.press("escape", "ctrl+p", *"themes")
        await user.pilot.pause(0.3)
        await user.press("enter")
        assert user.app.theme == "light"
        await user.press("escape")
        await user.click("m Method")
        assert "How to group" in user.text()


async def test_without_colour_groups_have_letters(using, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with using(groups=(4,)) as user:
        assert all(f"{letter}▸" in user.text(user.panels.groups) for letter in "ABCD")
        styles = {segment.style for strip in user.app.screen._compositor.render_strips() for segment in strip}
        assert all(
            not colour or colour.is_default for style in styles if style for colour in (style.color, style.bgcolor)
        )


def test_the_manual_lists_every_key():
    manual = (Path(__file__).parents[3] / "docs" / "keys.md").read_text(encoding="utf-8")
    for topic, rows in key_tables():
        assert f"## {topic}\n" in manual
        for keys, text in rows:
            assert f"| {' '.join(f'`{key}`' for key in keys.split())} | {text} |" in manual
