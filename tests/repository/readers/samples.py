"""Writes small PDFs, zips and compound files, from their specifications."""

import io
import struct
import zipfile

_FREE, _END, _FAT = 0xFFFFFFFF, 0xFFFFFFFE, 0xFFFFFFFD
_SECTOR, _MINI_SECTOR = 512, 64


def marked(document, kind):
    return [document.text[zone.start : zone.end] for zone in sorted(document.zones) if zone.kind == kind]


def pdf(*pages, info="", trailer="", catalog="", on_page="", extra=()):
    """A page is a list of (size, line), or its drawing commands, or None if it is lost.

    `extra` objects are numbered from 100. PDFium rebuilds the missing table of offsets.
    """
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = {1: f"<</Type/Catalog/Pages 2 0 R{catalog}>>", 2: f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"}
    font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>>>"
    for number, page in enumerate(pages):
        if isinstance(page, list):
            page = "BT 50 700 Td " + " ".join(f"/F {size} Tf ({line}) Tj 0 -24 Td" for size, line in page) + " ET"
        if page is not None:
            at = 3 + 2 * number
            objects[at] = f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]{font}/Contents {at + 1} 0 R{on_page}>>"
            objects[at + 1] = stream(page)
    objects |= dict(enumerate([f"<<{info}>>", *extra], 99))
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in objects.items())
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R/Info 99 0 R{trailer}>>\n%%EOF".encode("cp1252")


def stream(content):
    return f"<</Length {len(content)}>>\nstream\n{content}\nendstream"


def archive(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        for name, content in parts.items():
            packed.writestr(name, content)
    return data.getvalue()


def relations(*related):
    """Each is a kind and a target. Their ids are r0, r1 and so on."""
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    listed = (f'<Relationship Id="r{n}" Type="{kinds}/{kind}" Target="{to}"/>' for n, (kind, to) in enumerate(related))
    return f"<Relationships>{''.join(listed)}</Relationships>"


def compound_file(tree):
    """`tree` maps names to bytes, all under 4,096 of them, or to trees."""
    entries, small, chains = [["Root Entry", 5, _FREE, _FREE, 0, 0]], bytearray(), []

    def add(parent, children):
        link = parent, 3  # each child is the right sibling of the one before
        for name in sorted(children, key=lambda name: (len(name), name.upper())):
            link[0][link[1]] = len(entries)
            entries.append(entry := [name, 1, _FREE, _FREE, 0, 0])
            link = entry, 2
            if isinstance(content := children[name], dict):
                add(entry, content)
            else:
                entry[1], entry[4:] = 2, (len(chains), len(content))
                small.extend(_chained(content, _MINI_SECTOR, chains))

    add(entries[0], tree)
    table = [_FAT]
    body = _chained(small, _SECTOR, table)
    entries[0][4:], chains_at = (1, len(small)), len(table)
    body += _chained(_table(chains), _SECTOR, table)
    directory_at = len(table)
    body += _chained(b"".join(_entry(*entry) for entry in entries), _SECTOR, table)
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack("<16x5H6x", 0x3E, 3, 0xFFFE, 9, 6)
    header += struct.pack("<10I", 0, 1, directory_at, 0, 4096, chains_at, directory_at - chains_at, _END, 0, 0)
    return header.ljust(_SECTOR, b"\xff") + _table(table) + body


def _chained(content, size, table):
    count = max(1, -(-len(content) // size))
    table += [*range(len(table) + 1, len(table) + count), _END]
    return bytes(content).ljust(count * size, b"\0")


def _table(numbers):
    return struct.pack(f"<{len(numbers)}I", *numbers) + b"\xff" * (-4 * len(numbers) % _SECTOR)


def _entry(name, kind, right, child, start, size):
    spelled = name.encode("utf-16-le")
    return struct.pack("<64sHBBIII36xIQ", spelled, len(spelled) + 2, kind, 1, _FREE, right, child, start, size)
