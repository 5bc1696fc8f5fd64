-- Times are seconds since the Unix epoch, in every table.

CREATE TABLE sources (
  kind TEXT NOT NULL,
  name TEXT NOT NULL,
  last_attempt INTEGER NOT NULL,
  last_success INTEGER,
  error TEXT,
  PRIMARY KEY (kind, name)
) WITHOUT ROWID;

CREATE TABLE named_values (
  key TEXT PRIMARY KEY,
  value
) WITHOUT ROWID;
