"""Reads an Outlook data file, .pst or .ost: each item in its folders is a member."""

from collections.abc import Iterator
from typing import Any

import pypff

from repository.documents import Document, Skipped
from repository.errors import UnreadableError
from repository.readers.mail.outlook import ATTACHED_DATA, OutlookItem, Properties, as_message
from repository.readers.members import read_member
from repository.readers.raw import RawDocument

_OBJECT = 0x000D  # the type of an attached message, which the library does not open


def read(raw: RawDocument) -> Iterator[Document | Skipped]:
    file = pypff.file()
    try:
        file.open_file_object(raw.stream)
        yield from _folder(raw, file.root_folder, "")
    except OSError as error:
        raise UnreadableError("damaged: not a valid Outlook data file") from error


def _folder(raw: RawDocument, folder: Any, path: str) -> Iterator[Document | Skipped]:
    for number in range(folder.number_of_sub_messages):
        try:
            message = folder.get_sub_message(number)
            item = _item(message)
        except OSError:
            yield Skipped(f"{raw.id}{path}, item {number + 1}", "damaged")
            continue
        name = f"{path}/{message.identifier}.eml"
        yield from read_member(raw, name, as_message(item).as_bytes())
        if len(item.attachments) < message.number_of_attachments:
            yield Skipped(f"{raw.id}{name}", "an Outlook item that is attached to it is not read", "attachment")
    for inner in folder.sub_folders:
        yield from _folder(raw, inner, f"{path}/{inner.name}")


def _item(message: Any) -> OutlookItem:
    recipients = message.recipients.record_sets if message.recipients else ()
    item = OutlookItem(_properties(message.get_record_set(0)), list(map(_properties, recipients)))
    for attachment in message.attachments:
        properties = _properties(attachment.get_record_set(0))
        if properties.get(ATTACHED_DATA, (_OBJECT, b""))[0] != _OBJECT:
            item.attachments.append((properties, attachment.read_buffer(attachment.size)))
    return item


def _properties(record_set: Any) -> Properties:
    return {entry.entry_type: (entry.value_type, entry.data or b"") for entry in record_set.entries}
