-- The text of runs. A file's chunks have the consecutive ids from first_chunk to last_chunk.
CREATE TABLE text_files (
  id INTEGER PRIMARY KEY,
  run INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  kind INTEGER NOT NULL, -- 1 failure text, 2 log
  name TEXT NOT NULL,
  bytes INTEGER NOT NULL,
  first_chunk INTEGER NOT NULL,
  last_chunk INTEGER NOT NULL
) STRICT;
CREATE INDEX text_files_by_run ON text_files (run);

-- Whole lines, as one zstd frame.
CREATE TABLE text_chunks (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  first_line INTEGER NOT NULL,
  last_line INTEGER NOT NULL,
  frame BLOB NOT NULL
) STRICT;

-- Which trigrams each chunk holds. Apart from the frames, so that a search reads few pages.
CREATE TABLE text_bitmaps (
  chunk INTEGER PRIMARY KEY,
  bits BLOB NOT NULL
) STRICT;

CREATE TRIGGER text_files_delete AFTER DELETE ON text_files
BEGIN
  DELETE FROM text_chunks WHERE id BETWEEN old.first_chunk AND old.last_chunk;
  DELETE FROM text_bitmaps WHERE chunk BETWEEN old.first_chunk AND old.last_chunk;
END;
