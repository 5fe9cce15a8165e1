-- The guards of any session: written by our engine, or copied from an agent that logs its own.
-- A session has a row only where it has the guard. Times are epoch milliseconds.

CREATE TABLE guard_locks (
  session INTEGER PRIMARY KEY REFERENCES sessions(key) ON DELETE CASCADE,
  holder TEXT NOT NULL,
  pid INTEGER,
  host TEXT,
  acquired_at REAL NOT NULL,
  expires_at REAL NOT NULL
) STRICT;

CREATE TABLE guard_cooldowns (
  session INTEGER PRIMARY KEY REFERENCES sessions(key) ON DELETE CASCADE,
  until REAL NOT NULL,
  reason TEXT,
  strikes INTEGER
) STRICT;

CREATE TABLE guard_breakers (
  session INTEGER PRIMARY KEY REFERENCES sessions(key) ON DELETE CASCADE,
  tripped INTEGER NOT NULL,
  ineffective INTEGER NOT NULL,
  fallbacks INTEGER NOT NULL,
  probe_at REAL
) STRICT;

CREATE TABLE guard_rests (
  session INTEGER PRIMARY KEY REFERENCES sessions(key) ON DELETE CASCADE,
  until REAL NOT NULL
) STRICT;
