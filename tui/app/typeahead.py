"""Delivers keys and clicks one at a time, each after the last has had its effect.

Textual sends every key of a burst to the widget that had the focus when the burst came. Text typed ahead of a dialog
would then run as commands, and a second Enter would reach a dialog that the first has closed.
"""

import asyncio
from contextlib import suppress

from textual import events
from textual.app import App
from textual.message_pump import MessagePump
from textual.widget import Widget

_PATIENCE = 0.5  # seconds to wait for a widget, which never answers if it is removed meanwhile


class TypeaheadApp(App[None]):
    def __init__(self, *, ansi_color: bool | None = None) -> None:
        super().__init__(ansi_color=ansi_color)
        self.typeahead: asyncio.Queue[events.Event] = asyncio.Queue()

    def on_mount(self) -> None:
        self.run_worker(self._deliver(), group="typeahead")

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.InputEvent | events.Paste) and not event.is_forwarded:
            self.typeahead.put_nowait(event)
        else:
            await super().on_event(event)

    async def _deliver(self) -> None:
        while True:
            event = await self.typeahead.get()
            if self.screen_stack:  # it is empty once the app is ending
                target = self.mouse_over if isinstance(event, events.MouseEvent) else self.focused
                await super().on_event(event)
                if not isinstance(event, events.MouseMove):
                    await self._settle(target)
            self.typeahead.task_done()

    async def _settle(self, target: Widget | None) -> None:
        """Follows an event up to the app, then what it caused, until the same screen and widget stay in front."""
        for node in [*(target.ancestors_with_self if target else self.screen_stack[-1:]), self]:
            await _handled(node)
        front = None
        while self.screen_stack and front != (self.screen, self.focused):
            front = self.screen, self.focused
            for node in (self.focused or self.screen, self.screen, self):
                await _handled(node)


async def _handled(node: MessagePump) -> None:
    """Waits until a node has handled the messages that it has now."""
    done = asyncio.Event()
    if node.call_later(done.set):
        with suppress(TimeoutError):
            await asyncio.wait_for(done.wait(), _PATIENCE)
