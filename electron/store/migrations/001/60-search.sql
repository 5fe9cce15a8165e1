-- Derived from the steps, and safe to delete. A session's chunks cover its first steps without a gap.
CREATE TABLE search_chunks (
  key INTEGER PRIMARY KEY AUTOINCREMENT,
  session INTEGER NOT NULL REFERENCES sessions (key) ON DELETE CASCADE,
  from_step INTEGER NOT NULL,
  to_step INTEGER NOT NULL,
  -- Has room for more steps.
  open INTEGER NOT NULL,
  -- One of its steps has changed since.
  stale INTEGER NOT NULL DEFAULT 0,
  UNIQUE (session, to_step)
) STRICT;
CREATE INDEX search_chunks_stale ON search_chunks (session) WHERE stale;

-- One row for each chunk. It holds neither text nor positions: see analysis/search/grams.ts.
CREATE VIRTUAL TABLE search_index USING fts5 (
  grams, content = '', contentless_delete = 1, detail = none, tokenize = 'ascii'
);

CREATE TABLE search_tools (
  session INTEGER NOT NULL REFERENCES sessions (key) ON DELETE CASCADE,
  tool TEXT NOT NULL,
  PRIMARY KEY (session, tool)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER search_chunk_deleted AFTER DELETE ON search_chunks BEGIN
  DELETE FROM search_index WHERE rowid = OLD.key;
END;

-- A message that is logged in parts gains blocks after it was first stored.
CREATE TRIGGER search_step_changed AFTER UPDATE ON steps BEGIN
  UPDATE search_chunks SET stale = 1 WHERE key =
    (SELECT key FROM search_chunks WHERE session = NEW.session AND to_step >= NEW.step ORDER BY to_step LIMIT 1);
END;
