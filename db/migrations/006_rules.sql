CREATE TABLE rules (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  bug INTEGER NOT NULL,
  patterns TEXT NOT NULL,   -- JSON array
  exclusions TEXT NOT NULL, -- JSON array
  regex INTEGER NOT NULL,
  ignore_case INTEGER NOT NULL,
  job TEXT,
  variants TEXT NOT NULL, -- JSON array of KEY=VALUE
  file TEXT,
  gap INTEGER NOT NULL,
  forced INTEGER NOT NULL,
  author TEXT,
  created INTEGER NOT NULL,
  runaways INTEGER NOT NULL DEFAULT 0,
  -- The rule has been applied to every run with an id up to this one.
  applied_through INTEGER NOT NULL DEFAULT 0
) STRICT;
