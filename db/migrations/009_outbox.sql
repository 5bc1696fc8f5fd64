-- The outbox. Rows are never deleted: a key that was carried out, rejected or undone must not come back.
CREATE TABLE actions (
  id INTEGER PRIMARY KEY,
  key TEXT NOT NULL UNIQUE,
  kind TEXT NOT NULL,
  state TEXT NOT NULL,
  bug INTEGER,
  cluster TEXT,
  reason TEXT,
  text TEXT,
  edit TEXT NOT NULL,     -- JSON
  facts TEXT,             -- JSON
  mentions TEXT NOT NULL, -- JSON
  before TEXT,            -- JSON
  needs_approval INTEGER NOT NULL,
  watched INTEGER NOT NULL,
  note TEXT,
  requested_by TEXT,
  approved_by TEXT,
  from_dry_run INTEGER NOT NULL,
  vetted INTEGER NOT NULL,
  alone INTEGER NOT NULL,
  undoes INTEGER REFERENCES actions (id),
  planned INTEGER NOT NULL,
  sent INTEGER NOT NULL,
  filed INTEGER,
  write INTEGER NOT NULL, -- the same for actions that went out as one comment
  attempts INTEGER NOT NULL
);
CREATE INDEX actions_by_bug ON actions (bug);
CREATE INDEX actions_by_filed ON actions (filed) WHERE filed IS NOT NULL;
CREATE INDEX actions_by_cluster ON actions (cluster) WHERE cluster IS NOT NULL;
CREATE INDEX actions_by_state ON actions (state);
CREATE INDEX actions_by_sent ON actions (sent);

CREATE TABLE mutes (
  bug INTEGER PRIMARY KEY,
  until INTEGER NOT NULL -- 0 means until it is lifted
);

-- What stops all writes: a person's 'pause', or the flood 'alarm'.
CREATE TABLE brakes (
  name TEXT PRIMARY KEY,
  since INTEGER NOT NULL,
  actor TEXT NOT NULL,
  reason TEXT
);

CREATE TABLE audit (
  id INTEGER PRIMARY KEY,
  time INTEGER NOT NULL,
  actor TEXT NOT NULL,
  event TEXT NOT NULL,
  bug INTEGER,
  action INTEGER,
  reason TEXT,
  details TEXT -- JSON
);
CREATE INDEX audit_by_bug ON audit (bug);
