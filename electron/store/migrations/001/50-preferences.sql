-- Small settings objects, as JSON, by name. Keys to endpoints are never stored.

CREATE TABLE preferences (
  name TEXT PRIMARY KEY,
  value TEXT NOT NULL
) STRICT;
