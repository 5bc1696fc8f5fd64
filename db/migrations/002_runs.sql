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
