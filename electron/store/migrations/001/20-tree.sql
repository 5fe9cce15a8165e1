-- Summary trees. A replay's own file holds these same tables.
--
-- The id of a row below is `tree * 2^32 + position`. Rows then arrive in key order and need no
-- second index, which is what keeps a long log cheap to append to.

CREATE TABLE trees (
  key INTEGER PRIMARY KEY,
  session INTEGER UNIQUE REFERENCES sessions(key) ON DELETE CASCADE,
  settings TEXT NOT NULL,
  -- For a tree reconstructed from an imported store: the session's revision, once it is complete.
  source_revision INTEGER
) STRICT;

-- Position: the message's id.
CREATE TABLE tree_messages (
  id INTEGER PRIMARY KEY,
  kind TEXT NOT NULL,
  time INTEGER,
  text TEXT NOT NULL
) STRICT;

-- Both views straight after each append. Position: the message's id.
CREATE TABLE tree_appends (
  id INTEGER PRIMARY KEY,
  step INTEGER,
  chat_size INTEGER NOT NULL,
  chat_open INTEGER NOT NULL,
  compaction_size INTEGER NOT NULL,
  compaction_open INTEGER NOT NULL,
  -- How many nodes had been built.
  built INTEGER NOT NULL
) STRICT;

-- Position: the node's end * 32 + its level.
CREATE TABLE tree_nodes (
  id INTEGER PRIMARY KEY,
  origin TEXT NOT NULL,
  -- Its place in the order of building, from 0.
  serial INTEGER NOT NULL,
  -- The counts of messages and of built nodes when its summarizer was called.
  asked_messages INTEGER,
  asked_built INTEGER,
  -- A JSON list of the replies that were sent back as too long.
  oversized TEXT,
  text TEXT NOT NULL
) STRICT;

-- One row for each append at which a view merged. Between them a view only gains leaves.
-- Position: the view (0 for chat) * 2^31 + the message's id.
CREATE TABLE tree_batches (
  id INTEGER PRIMARY KEY,
  size_before INTEGER NOT NULL,
  -- The level of each line afterwards, one byte each; lines tile, so levels fix their addresses.
  levels BLOB NOT NULL,
  -- A JSON list of the positions of the parents merged in, in order.
  merged TEXT NOT NULL
) STRICT;

CREATE TRIGGER trees_delete AFTER DELETE ON trees BEGIN
  DELETE FROM tree_messages WHERE id >= old.key << 32 AND id < (old.key + 1) << 32;
  DELETE FROM tree_appends WHERE id >= old.key << 32 AND id < (old.key + 1) << 32;
  DELETE FROM tree_nodes WHERE id >= old.key << 32 AND id < (old.key + 1) << 32;
  DELETE FROM tree_batches WHERE id >= old.key << 32 AND id < (old.key + 1) << 32;
END;
