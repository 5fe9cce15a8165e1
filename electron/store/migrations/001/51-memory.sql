-- Long-term memory outlives the sessions that it came from, so it names them by id, with no cascade.
-- Times are epoch milliseconds.

CREATE TABLE notes (
  id INTEGER PRIMARY KEY,
  target TEXT NOT NULL,
  content TEXT NOT NULL,
  author TEXT NOT NULL,
  session_id TEXT,
  step INTEGER,
  UNIQUE (target, content)
) STRICT;

-- Every write and refusal. `change` is the event, as JSON.
CREATE TABLE note_history (
  id INTEGER PRIMARY KEY,
  time REAL NOT NULL,
  session_id TEXT,
  step INTEGER,
  change TEXT NOT NULL
) STRICT;
CREATE INDEX note_history_by_session ON note_history (session_id);

-- A job and its one copy of a trajectory, which is kept as its segments.
CREATE TABLE learn_jobs (
  key INTEGER PRIMARY KEY,
  request_id TEXT NOT NULL UNIQUE,
  trajectory TEXT NOT NULL UNIQUE,
  digest TEXT NOT NULL,
  session_id TEXT,
  segments INTEGER NOT NULL,
  next_segment INTEGER NOT NULL DEFAULT 0,
  state TEXT NOT NULL DEFAULT 'running',
  method TEXT NOT NULL,
  error TEXT,
  model_calls INTEGER NOT NULL DEFAULT 0,
  started_at REAL NOT NULL
) STRICT;

CREATE TABLE learn_segments (
  job INTEGER NOT NULL REFERENCES learn_jobs(key) ON DELETE CASCADE,
  number INTEGER NOT NULL,
  start INTEGER NOT NULL,
  length INTEGER NOT NULL,
  from_step INTEGER,
  to_step INTEGER,
  summary TEXT,
  text TEXT NOT NULL,
  PRIMARY KEY (job, number)
) STRICT;

CREATE TABLE learn_calls (
  id INTEGER PRIMARY KEY,
  job INTEGER NOT NULL REFERENCES learn_jobs(key) ON DELETE CASCADE,
  segment INTEGER NOT NULL,
  tool TEXT NOT NULL,
  input TEXT NOT NULL,
  output TEXT NOT NULL,
  failed INTEGER NOT NULL
) STRICT;
CREATE INDEX learn_calls_by_segment ON learn_calls (job, segment);

-- Commits with the write that it stands for, so that a resumed segment neither loses nor repeats it.
CREATE TABLE learn_operations (
  job INTEGER NOT NULL REFERENCES learn_jobs(key) ON DELETE CASCADE,
  segment INTEGER NOT NULL,
  operation_key TEXT NOT NULL,
  digest TEXT NOT NULL,
  filename TEXT NOT NULL,
  version INTEGER NOT NULL,
  PRIMARY KEY (job, segment, operation_key)
) STRICT;

-- The one running job, across processes. `segment` is its open scope, if it has one.
CREATE TABLE learn_lease (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  holder TEXT NOT NULL,
  request_id TEXT NOT NULL,
  pid INTEGER NOT NULL,
  host TEXT NOT NULL,
  expires_at REAL NOT NULL,
  segment INTEGER
) STRICT;

CREATE TABLE procedures (
  key INTEGER PRIMARY KEY,
  filename TEXT NOT NULL UNIQUE,
  version INTEGER NOT NULL,
  description TEXT NOT NULL,
  when_to_use TEXT NOT NULL,
  content TEXT NOT NULL,
  author TEXT NOT NULL,
  updated_at REAL NOT NULL
) STRICT;
CREATE INDEX procedures_by_time ON procedures (updated_at);

CREATE TABLE procedure_versions (
  procedure INTEGER NOT NULL REFERENCES procedures(key) ON DELETE CASCADE,
  version INTEGER NOT NULL,
  description TEXT NOT NULL,
  when_to_use TEXT NOT NULL,
  content TEXT NOT NULL,
  author TEXT NOT NULL,
  updated_at REAL NOT NULL,
  PRIMARY KEY (procedure, version)
) STRICT;

-- `steps` is a JSON list of step ranges.
CREATE TABLE procedure_sources (
  procedure INTEGER NOT NULL REFERENCES procedures(key) ON DELETE CASCADE,
  job INTEGER NOT NULL REFERENCES learn_jobs(key),
  steps TEXT NOT NULL,
  PRIMARY KEY (procedure, job)
) STRICT;

CREATE VIRTUAL TABLE procedure_index USING fts5 (when_to_use, content, description, filename, tokenize = 'porter unicode61');
