"""One thread of messages, as a view that the list and the preview can show."""

from dataclasses import replace

from search.exploration import Exploration
from search.query.threads import conversation
from tui.app.state.nodes import cut_of
from tui.app.state.view import View


class Conversation(View):
    """The messages in order, each followed by its attachments. They are not grouped."""

    def __init__(self, view: View, document: int) -> None:
        """Reads the thread of one of a view's documents from its collection."""
        reader = view.exploration.reader
        self.items = conversation(reader, document)
        self.messages = [index for index, item in enumerate(self.items) if not item.is_attachment]
        entries = [item.entry for item in self.items]
        results = replace(view.results, total=len(entries), entries=entries, scores=[0] * len(entries), missing={})
        super().__init__(
            cut_of(Exploration(replace(reader, results=results), view.exploration.options, None, None)), view.request
        )
        self.select_document([entry.key for entry in entries].index(view.results.entries[document].key))
