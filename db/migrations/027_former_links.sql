-- The links from before the runs were judged again. Each bug that was known then also has a row with no run.
CREATE TABLE former_links (
  bug INTEGER NOT NULL,
  run INTEGER REFERENCES runs (id) ON DELETE CASCADE,
  UNIQUE (bug, run)
);
CREATE INDEX former_links_by_run ON former_links (run);
