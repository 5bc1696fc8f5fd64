-- The keys of the cases that a job's handed-in runs have had. db/roster.h says why.
CREATE TABLE rosters (
  id INTEGER PRIMARY KEY,
  job TEXT NOT NULL,
  largest_run INTEGER NOT NULL,    -- in cases
  test_deletions INTEGER NOT NULL, -- how often tests had been deleted when the ids were noted
  entries BLOB NOT NULL
);
CREATE INDEX rosters_by_job ON rosters (job);

ALTER TABLE run_parts ADD roster INTEGER; -- null where `cases` holds the keys themselves
