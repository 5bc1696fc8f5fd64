-- The files of runs that were handed in. bot/model/run_part.h explains the columns.
CREATE TABLE run_parts (
  run INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  name TEXT NOT NULL,
  stored_as TEXT NOT NULL,
  origin TEXT,
  checksum INTEGER NOT NULL,
  variants TEXT NOT NULL, -- JSON
  result TEXT,
  partial INTEGER NOT NULL,
  problems TEXT,
  cases BLOB -- one zstd frame
);
CREATE INDEX run_parts_by_run ON run_parts (run);
