-- Derived from a session at `revision` by the method numbered `version`, and safe to delete.
CREATE TABLE analyses (
  session INTEGER PRIMARY KEY REFERENCES sessions (key) ON DELETE CASCADE,
  revision INTEGER NOT NULL,
  version INTEGER NOT NULL,
  -- JSON: `AnalysisSummary`.
  summary TEXT NOT NULL
) STRICT;

-- Apart from `analyses`, which is scanned whole and so is kept narrow.
CREATE TABLE analysis_findings (
  session INTEGER PRIMARY KEY REFERENCES analyses (session) ON DELETE CASCADE,
  -- JSON: `Finding[]`.
  findings TEXT NOT NULL
) STRICT;

CREATE TABLE analysis_losses (
  session INTEGER NOT NULL REFERENCES analyses (session) ON DELETE CASCADE,
  step INTEGER NOT NULL,
  line INTEGER,
  -- JSON: `LossTotals` and `RankedFact[]`.
  totals TEXT NOT NULL,
  facts TEXT NOT NULL,
  PRIMARY KEY (session, step)
) STRICT;
