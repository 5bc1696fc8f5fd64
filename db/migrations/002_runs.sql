-- Finished runs. bot/model/run.h explains the columns.
CREATE TABLE runs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  source TEXT NOT NULL,
  job TEXT NOT NULL,
  build TEXT NOT NULL,
  url TEXT,
  kind TEXT NOT NULL DEFAULT 'periodic', -- periodic, postsubmit, presubmit or aggregate
  result TEXT NOT NULL,                  -- success, failure, aborted or error
  started INTEGER NOT NULL DEFAULT 0,
  finished INTEGER NOT NULL,
  payload TEXT,
  from_payload TEXT,
  repository TEXT,
  release TEXT NOT NULL DEFAULT '',      -- the variant of that name, or empty
  variants TEXT NOT NULL DEFAULT '{}',   -- a JSON object of strings, with sorted keys
  tests INTEGER NOT NULL DEFAULT 0,
  has_logs INTEGER NOT NULL DEFAULT 0,
  partial INTEGER NOT NULL DEFAULT 0,
  problems TEXT,
  fingerprint TEXT,                      -- of the files it was read from
  UNIQUE (job, build)
);
CREATE INDEX runs_by_finish ON runs (finished);
CREATE INDEX runs_by_build ON runs (build);
CREATE INDEX runs_by_payload ON runs (payload);

-- The names of tests that have failed.
CREATE TABLE tests (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL UNIQUE
);

-- bot/model/failure.h explains the columns.
CREATE TABLE failures (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  run INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  test INTEGER NOT NULL REFERENCES tests (id),
  suite TEXT NOT NULL DEFAULT '',
  file TEXT NOT NULL DEFAULT '',
  duration REAL NOT NULL DEFAULT -1,
  flake INTEGER NOT NULL DEFAULT 0,
  informing INTEGER NOT NULL DEFAULT 0,
  wrapper INTEGER NOT NULL DEFAULT 0,
  text BLOB -- one zstd frame; read it through bot/ports/store_runs.h
);
CREATE INDEX failures_by_run ON failures (run);
CREATE INDEX failures_by_test ON failures (test, run);

-- How far each job's listing has been read. bot/ports/store_collect.h explains the columns.
CREATE TABLE ci_jobs (
  id INTEGER PRIMARY KEY,
  source TEXT NOT NULL,
  name TEXT NOT NULL,
  covered_from INTEGER NOT NULL DEFAULT 0,
  covered_until INTEGER NOT NULL DEFAULT 0,
  UNIQUE (source, name)
);

-- Every build that was looked at, stored or not, so that no pass asks about it needlessly.
CREATE TABLE ci_builds (
  job INTEGER NOT NULL REFERENCES ci_jobs (id) ON DELETE CASCADE,
  key TEXT NOT NULL,
  started INTEGER NOT NULL,
  finished INTEGER NOT NULL,
  check_at INTEGER NOT NULL,
  faults INTEGER NOT NULL,
  looked_at INTEGER NOT NULL,
  PRIMARY KEY (job, key)
) WITHOUT ROWID;
