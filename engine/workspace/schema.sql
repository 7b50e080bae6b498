-- A row knows the import that added it and the one that replaced it, so deleting an import undoes it.
-- Rows with no `added_by` are the user's own edits, or fetched weather.

CREATE TABLE state (revision TEXT NOT NULL);
INSERT INTO state VALUES (lower(hex(randomblob(8))));

CREATE TABLE imports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at TEXT NOT NULL,
    summary TEXT NOT NULL,
    undoable INTEGER NOT NULL DEFAULT 1
);

CREATE TABLE settings (
    section TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    added_by INTEGER REFERENCES imports ON DELETE CASCADE,
    replaced_by INTEGER REFERENCES imports ON DELETE SET NULL
);
CREATE INDEX settings_key ON settings (section, key);

CREATE TABLE spots (
    position INTEGER PRIMARY KEY,
    spot_id TEXT NOT NULL UNIQUE,
    added_by INTEGER REFERENCES imports ON DELETE CASCADE
);

CREATE TABLE spot_fields (
    spot_id TEXT NOT NULL REFERENCES spots (spot_id) ON DELETE CASCADE,
    field TEXT NOT NULL,
    value,
    added_by INTEGER REFERENCES imports ON DELETE CASCADE,
    replaced_by INTEGER REFERENCES imports ON DELETE SET NULL
);
CREATE INDEX spot_fields_key ON spot_fields (spot_id, field);

-- `days` is a year of one series: 366 little-endian doubles from 1 January, NaN where there is no value.
CREATE TABLE series (
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    spot_id TEXT REFERENCES spots (spot_id) ON DELETE CASCADE,
    year INTEGER NOT NULL,
    added_by INTEGER REFERENCES imports ON DELETE CASCADE,
    replaced_by INTEGER REFERENCES imports ON DELETE SET NULL,
    days BLOB NOT NULL
);
CREATE INDEX series_key ON series (spot_id, kind, name, year);
CREATE INDEX series_current ON series (replaced_by, kind, name, year);

CREATE TABLE reviews (
    date TEXT NOT NULL,
    spot_id TEXT NOT NULL REFERENCES spots (spot_id) ON DELETE CASCADE,
    text TEXT NOT NULL,
    rating REAL,
    added_by INTEGER REFERENCES imports ON DELETE CASCADE,
    replaced_by INTEGER REFERENCES imports ON DELETE SET NULL
);
CREATE INDEX reviews_key ON reviews (spot_id, date);

CREATE TABLE flows (
    date TEXT,
    from_spot_id TEXT NOT NULL REFERENCES spots (spot_id) ON DELETE CASCADE,
    to_spot_id TEXT NOT NULL REFERENCES spots (spot_id) ON DELETE CASCADE,
    trips REAL NOT NULL,
    added_by INTEGER REFERENCES imports ON DELETE CASCADE,
    replaced_by INTEGER REFERENCES imports ON DELETE SET NULL
);
CREATE INDEX flows_key ON flows (from_spot_id, to_spot_id, date);
CREATE INDEX flows_to ON flows (to_spot_id);

CREATE TABLE events (
    start TEXT NOT NULL,
    end TEXT NOT NULL,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    spot_id TEXT REFERENCES spots (spot_id) ON DELETE CASCADE,
    visitors REAL,
    added_by INTEGER REFERENCES imports ON DELETE CASCADE,
    replaced_by INTEGER REFERENCES imports ON DELETE SET NULL
);
CREATE INDEX events_key ON events (spot_id, start);

-- What was said stays on record, even if its spot is removed.
CREATE TABLE forecasts (
    origin TEXT NOT NULL,
    model TEXT NOT NULL,
    spot_id TEXT NOT NULL,
    date TEXT NOT NULL,
    q10 REAL,
    q50 REAL NOT NULL,
    q90 REAL,
    PRIMARY KEY (origin, model, spot_id, date)
) WITHOUT ROWID;

CREATE TABLE documents (
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (kind, name)
);
