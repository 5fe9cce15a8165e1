-- Sessions that our engine writes. A line is a session and those that it rotated into; `root` is
-- the id of its first, and the one without a successor is where it goes on.
CREATE TABLE engine_sessions (
  session INTEGER PRIMARY KEY REFERENCES sessions(key) ON DELETE CASCADE,
  root TEXT NOT NULL,
  successor TEXT,
  state TEXT NOT NULL
) STRICT;

CREATE INDEX engine_session_tips ON engine_sessions (root) WHERE successor IS NULL;

-- The ids that an agent gave its messages, so that a retried append adds nothing.
CREATE TABLE engine_message_ids (
  root TEXT NOT NULL,
  id TEXT NOT NULL,
  session INTEGER NOT NULL REFERENCES sessions(key) ON DELETE CASCADE,
  step INTEGER NOT NULL,
  PRIMARY KEY (root, id)
) STRICT, WITHOUT ROWID;

CREATE INDEX engine_message_ids_by_session ON engine_message_ids (session);

-- What it takes to undo the latest commit.
CREATE TABLE engine_undo_points (
  session INTEGER PRIMARY KEY REFERENCES sessions(key) ON DELETE CASCADE,
  point TEXT NOT NULL
) STRICT;

CREATE TABLE reviews (
  id TEXT PRIMARY KEY,
  session INTEGER NOT NULL REFERENCES sessions(key) ON DELETE CASCADE,
  opened_at REAL NOT NULL,
  is_open INTEGER NOT NULL,
  review TEXT NOT NULL
) STRICT;

CREATE INDEX reviews_by_age ON reviews (is_open, opened_at);
CREATE INDEX reviews_by_session ON reviews (session, is_open);

-- Processes that have, or lately had, a page connected.
CREATE TABLE reviewers (
  host TEXT NOT NULL,
  pid INTEGER NOT NULL,
  left_at REAL,
  PRIMARY KEY (host, pid)
) STRICT;
