-- Our copy of one log: UTF-8, uncompressed, and only ever appended to.
CREATE TABLE sources (
  key INTEGER PRIMARY KEY AUTOINCREMENT,
  path TEXT NOT NULL,
  format TEXT NOT NULL,
  -- Of the first bytes: finds the source again when its file has moved.
  head_hash TEXT NOT NULL,
  size INTEGER NOT NULL DEFAULT 0,
  complete INTEGER NOT NULL DEFAULT 0,
  -- JSON: all that an import needs in order to go on from `size`.
  progress TEXT NOT NULL
) STRICT;
CREATE INDEX sources_by_head ON sources (head_hash);

-- The files that a source was read from: a log can be copied, moved or compressed.
CREATE TABLE source_files (
  path TEXT PRIMARY KEY,
  source INTEGER NOT NULL REFERENCES sources (key) ON DELETE CASCADE,
  -- The file's size and modification time when it was last read to its end.
  stamp TEXT
) STRICT;
CREATE INDEX source_files_by_source ON source_files (source);

-- Only large payloads have a checksum, and only they are shared.
CREATE TABLE blobs (
  key INTEGER PRIMARY KEY AUTOINCREMENT,
  checksum INTEGER,
  bytes BLOB NOT NULL
) STRICT;
CREATE INDEX blobs_by_checksum ON blobs (checksum) WHERE checksum IS NOT NULL;

CREATE TABLE source_parts (
  source INTEGER NOT NULL REFERENCES sources (key) ON DELETE CASCADE,
  start INTEGER NOT NULL,
  blob INTEGER NOT NULL REFERENCES blobs (key),
  PRIMARY KEY (source, start)
) STRICT, WITHOUT ROWID;
CREATE INDEX source_parts_by_blob ON source_parts (blob);

CREATE TABLE warnings (
  source INTEGER NOT NULL REFERENCES sources (key) ON DELETE CASCADE,
  -- Null for the source's own file, wherever that is now.
  file TEXT,
  line INTEGER,
  message TEXT NOT NULL,
  -- About a half-written last line, so withdrawn when the file is read again.
  provisional INTEGER NOT NULL
) STRICT;
CREATE INDEX warnings_by_source ON warnings (source);

CREATE TABLE sessions (
  key INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  -- The id that the log gives; `id` differs only where two different logs give the same.
  native_id TEXT NOT NULL,
  source INTEGER REFERENCES sources (key) ON DELETE CASCADE,
  parent_id TEXT,
  revision INTEGER NOT NULL DEFAULT 0,
  -- JSON: details, counts and the sparkline.
  summary TEXT NOT NULL,
  -- JSON: the running figures that the next write starts from.
  tally TEXT NOT NULL
) STRICT;
CREATE INDEX sessions_by_source ON sessions (source);
CREATE INDEX sessions_by_native_id ON sessions (native_id);
CREATE INDEX sessions_by_parent ON sessions (parent_id) WHERE parent_id IS NOT NULL;

-- Further ids that a log gave a session. A child may know its parent by one of these.
CREATE TABLE session_aliases (
  session INTEGER NOT NULL REFERENCES sessions (key) ON DELETE CASCADE,
  alias TEXT NOT NULL,
  PRIMARY KEY (session, alias)
) STRICT, WITHOUT ROWID;
CREATE INDEX session_aliases_by_alias ON session_aliases (alias);

CREATE TABLE steps (
  session INTEGER NOT NULL REFERENCES sessions (key) ON DELETE CASCADE,
  step INTEGER NOT NULL,
  -- JSON: a `StoredStep`. Long texts are pointers into the source.
  body TEXT NOT NULL,
  PRIMARY KEY (session, step)
) STRICT;

CREATE TABLE epochs (
  session INTEGER NOT NULL REFERENCES sessions (key) ON DELETE CASCADE,
  first_step INTEGER NOT NULL,
  reason TEXT NOT NULL,
  appends_from INTEGER NOT NULL,
  carried TEXT NOT NULL,
  PRIMARY KEY (session, first_step)
) STRICT, WITHOUT ROWID;

CREATE TABLE compactions (
  session INTEGER NOT NULL REFERENCES sessions (key) ON DELETE CASCADE,
  step INTEGER NOT NULL,
  tokens_before INTEGER,
  tokens_after INTEGER,
  -- JSON: `CompactionFacts`, with the line, time and state of the summary.
  facts TEXT NOT NULL,
  window_before TEXT NOT NULL,
  PRIMARY KEY (session, step)
) STRICT;

CREATE TABLE events (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  session INTEGER NOT NULL REFERENCES sessions (key) ON DELETE CASCADE,
  type TEXT NOT NULL,
  step INTEGER NOT NULL,
  line INTEGER,
  time INTEGER,
  data TEXT NOT NULL
) STRICT;
CREATE INDEX events_by_type ON events (session, type, id);

-- See timeline/rows.ts for the layout.
CREATE TABLE timeline_pages (
  session INTEGER NOT NULL REFERENCES sessions (key) ON DELETE CASCADE,
  level INTEGER NOT NULL,
  page INTEGER NOT NULL,
  bytes BLOB NOT NULL,
  PRIMARY KEY (session, level, page)
) STRICT;

-- See id-index.ts for the layout.
CREATE TABLE id_pages (
  session INTEGER NOT NULL REFERENCES sessions (key) ON DELETE CASCADE,
  page INTEGER NOT NULL,
  bytes BLOB NOT NULL,
  PRIMARY KEY (session, page)
) STRICT;
