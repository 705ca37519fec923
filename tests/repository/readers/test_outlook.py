"""Outlook's messages and data files."""

import struct

import compressed_rtf
import pytest

from repository.errors import UnreadableError
from tests.repository.readers.samples import compound_file

MARCH_2021 = 132_601_896_000_000_000  # the 14th, at 10:00


def storage(header, texts, numbers=()):
    """A text is in Unicode, or else in bytes of the message's code page."""
    table = b"".join(struct.pack("<HH4xQ", 0x40 if value >> 32 else 3, id, value) for id, value in numbers)
    streams = {"__properties_version1.0": bytes(header) + table}
    for id, text in texts.items():
        type, data = (0x1F, text.encode("utf-16-le")) if isinstance(text, str) else (0x1E, text)
        streams[f"__substg1.0_{id:04X}{type:04X}"] = data
    return streams


def test_a_message_has_its_people_and_its_attachments(read):
    inner = storage(24, {0x37: "Earlier", 0x1000: "First draft"})
    texts = {0x37: "Reunió", 0x1000: "El cafè", 0x42: "Puig, Núria", 0x65: "/O=FERN/CN=NP", 0x5D01: "n@example.org"}
    tree = storage(32, texts | {0x1042: "<1@example.org>"}, [(0x39, MARCH_2021)]) | {
        "__recip_version1.0_#00000000": storage(8, {0x3001: "Ann Ito", 0x39FE: "a@example.org"}, [(0xC15, 1)]),
        "__recip_version1.0_#00000001": storage(8, {0x3001: "Bo Roy", 0x3003: "/O=FERN/CN=BR"}, [(0xC15, 2)]),
        "__attach_version1.0_#00000000": storage(8, {0x3707: "març.txt", 0x3701: b"Agenda"}),
        "__attach_version1.0_#00000001": storage(8, {}) | {"__substg1.0_3701000D": inner},
    }
    message, agenda, earlier = read("a.msg", compound_file(tree))
    assert (message.title, message.text, message.date, message.type) == ("Reunió", "El cafè", "2021-03-14", "email")
    people = [message.fields[name] for name in ("author", "to", "cc")]
    assert people == [("Puig, Núria <n@example.org>",), ("Ann Ito <a@example.org>",), ("Bo Roy",)]
    assert message.fields["thread"] == ("1@example.org",)
    assert (agenda.id, agenda.text, agenda.parent) == (f"{message.id}/març.txt", "Agenda", message.id)
    assert (earlier.title, earlier.text, earlier.parent) == ("Earlier", "First draft", message.id)


@pytest.mark.parametrize(
    "body",
    [
        {0x1000: "Бюджет".encode("cp1251")},
        {0x1013: "<p>Бюджет</p>".encode("cp1251")},
        {0x1009: compressed_rtf.compress(rb"{\rtf1\ansi\ansicpg1251 \'c1\'fe\'e4\'e6\'e5\'f2}")},
    ],
    ids=["plain", "html", "rtf"],
)
def test_each_kind_of_body_is_read_in_its_code_page(read, body):
    assert read("a.msg", compound_file(storage(32, body, [(0x3FFD, 1251)])))[0].text == "Бюджет"


def test_plain_mail_may_be_named_msg(read):
    assert read("1.msg", "From: a@example.org\nSubject: Ferns\n\nShade")[0].title == "Ferns"


def test_a_damaged_data_file_says_so(read):
    with pytest.raises(UnreadableError, match="damaged"):
        read("a.pst", b"!BDN" + bytes(1000))


def test_the_files_in_a_winmail_dat_are_members(read):
    def attribute(id, value):
        return struct.pack("<BHHI", 2, id, 6, len(value)) + value + struct.pack("<H", sum(value))

    name = "Plànol 2021.txt\0".encode("utf-16-le")
    long_name = attribute(0x9005, struct.pack("<IHHII", 1, 0x1F, 0x3707, 1, len(name)) + name)
    file = attribute(0x9002, bytes(14)) + attribute(0x8010, b"PLANOL~1.TXT\0") + attribute(0x800F, b"Moss")
    first, second, item = read("winmail.dat", b"x\x9f>\x22\0\0" + file + long_name + file + attribute(0x9002, b""))
    assert (first.title, second.title, second.text) == ("Plànol 2021", "PLANOL~1", "Moss")
    assert "Outlook item" in item.reason
