-- The mirror of the tracker. A bug that disappears keeps its row, with accessible = 0 and no text.
CREATE TABLE bugs (
  id INTEGER PRIMARY KEY,
  revision INTEGER NOT NULL,
  digest TEXT NOT NULL,     -- of the whole bug, to tell a change from a second reading
  read_at INTEGER NOT NULL, -- by the tracker's clock
  fields TEXT NOT NULL,     -- JSON, from bug_to_json (); the columns below repeat it for queries
  accessible INTEGER NOT NULL,
  restricted INTEGER NOT NULL,
  is_open INTEGER NOT NULL,
  state_since INTEGER NOT NULL,
  changed INTEGER NOT NULL,
  dupe_of INTEGER,
  product TEXT NOT NULL,
  component TEXT NOT NULL,
  summary TEXT NOT NULL
);
CREATE INDEX bugs_by_revision ON bugs (revision);
CREATE INDEX bugs_by_original ON bugs (dupe_of) WHERE dupe_of IS NOT NULL;

CREATE TABLE bug_comments (
  bug INTEGER NOT NULL REFERENCES bugs (id) ON DELETE CASCADE,
  number INTEGER NOT NULL,
  author TEXT NOT NULL,
  by_bot INTEGER NOT NULL,
  created INTEGER NOT NULL,
  text TEXT NOT NULL
);
CREATE INDEX bug_comments_by_bug ON bug_comments (bug);

CREATE TABLE bug_changes (
  bug INTEGER NOT NULL REFERENCES bugs (id) ON DELETE CASCADE,
  time INTEGER NOT NULL,
  author TEXT NOT NULL,
  by_bot INTEGER NOT NULL,
  field TEXT NOT NULL,
  removed TEXT NOT NULL,
  added TEXT NOT NULL
);
CREATE INDEX bug_changes_by_bug ON bug_changes (bug);

CREATE TABLE mirror (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  scope TEXT,
  started INTEGER NOT NULL DEFAULT 0,
  completed INTEGER NOT NULL DEFAULT 0,
  interrupted INTEGER NOT NULL DEFAULT 0,
  rechecked INTEGER NOT NULL DEFAULT 0,
  revision INTEGER NOT NULL DEFAULT 0,
  discovered INTEGER NOT NULL DEFAULT 0,
  site TEXT NOT NULL DEFAULT '{}'
);
INSERT INTO mirror (id) VALUES (1);
