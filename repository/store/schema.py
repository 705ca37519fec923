"""The tables of a collection's store, in the current format. docs/store.md describes them."""

FORMAT = 2

MANIFEST = (
    """CREATE TABLE sources (
        number INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, kind TEXT NOT NULL,
        settings TEXT NOT NULL, updated REAL)""",
    """CREATE TABLE items (
        location TEXT PRIMARY KEY, source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
        signature TEXT NOT NULL, documents INTEGER NOT NULL) WITHOUT ROWID""",
    "CREATE INDEX items_by_source ON items (source)",
    """CREATE TABLE skipped (
        item TEXT NOT NULL REFERENCES items ON DELETE CASCADE, location TEXT NOT NULL, reason TEXT NOT NULL,
        kind TEXT NOT NULL DEFAULT 'unreadable')""",
    "CREATE INDEX skipped_by_item ON skipped (item)",
)

DOCUMENTS = (
    # `item` and `location` are NULL where they equal `id`, as they do for a file that is one document.
    """CREATE TABLE documents (
        number INTEGER PRIMARY KEY AUTOINCREMENT, item TEXT, id TEXT NOT NULL, title TEXT NOT NULL,
        location TEXT, source TEXT NOT NULL, type TEXT NOT NULL, language TEXT NOT NULL, date TEXT NOT NULL,
        parent TEXT NOT NULL, uid TEXT NOT NULL, reader TEXT NOT NULL, numbered INTEGER NOT NULL,
        fields TEXT NOT NULL, digest BLOB NOT NULL)""",
    "CREATE INDEX documents_by_item ON documents (item) WHERE item IS NOT NULL",
    "CREATE INDEX documents_by_id ON documents (id)",
    """CREATE TABLE texts (
        number INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE, characters INTEGER NOT NULL,
        text BLOB NOT NULL, html BLOB NOT NULL, zones BLOB NOT NULL)""",
    "CREATE TABLE shared_ids (id TEXT PRIMARY KEY) WITHOUT ROWID",
    """CREATE TRIGGER note_shared_id AFTER INSERT ON documents
        WHEN EXISTS (SELECT 1 FROM documents WHERE id = new.id AND number != new.number)
        BEGIN INSERT OR IGNORE INTO shared_ids VALUES (new.id); END""",
    "CREATE TABLE deleted (number INTEGER PRIMARY KEY)",
    """CREATE TRIGGER note_deletion AFTER DELETE ON documents BEGIN
        INSERT INTO deleted VALUES (old.number);
        DELETE FROM shared_ids WHERE id = old.id
            AND NOT EXISTS (SELECT 1 FROM documents WHERE id = old.id LIMIT 1 OFFSET 1);
        END""",
    """CREATE TABLE identities (
        uid TEXT NOT NULL, item INTEGER NOT NULL, name INTEGER NOT NULL, title INTEGER NOT NULL,
        content INTEGER NOT NULL, vacant INTEGER NOT NULL)""",
    "CREATE INDEX identities_by_uid ON identities (uid)",
    "CREATE INDEX identities_by_item ON identities (item)",
    "CREATE INDEX vacant_by_name ON identities (name) WHERE vacant",
    "CREATE INDEX vacant_by_content ON identities (content) WHERE vacant",
    """CREATE TABLE segments (
        name TEXT PRIMARY KEY, first INTEGER NOT NULL, last INTEGER NOT NULL, count INTEGER NOT NULL,
        weight INTEGER NOT NULL, version TEXT NOT NULL, modified INTEGER NOT NULL, size INTEGER NOT NULL,
        checksum INTEGER NOT NULL)""",
    "CREATE TABLE state (revision TEXT NOT NULL, traces INTEGER NOT NULL)",
    "INSERT INTO state VALUES (lower(hex(randomblob(8))), 0)",
)
