-- From here on, `tests` names every test, and not only those that have failed.

-- How every test of a run ended. A run with no row was stored before this table. db/test_packing.h has the formats.
CREATE TABLE test_results (
  run INTEGER PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
  whole INTEGER NOT NULL, -- no test is missing, unless the run is partial
  outcomes BLOB NOT NULL
);

-- How long the passes took, for the latest few runs of each job.
CREATE TABLE test_times (
  run INTEGER PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
  job TEXT NOT NULL,
  finished INTEGER NOT NULL,
  times BLOB NOT NULL
);
CREATE INDEX test_times_by_job ON test_times (job, finished);
