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
CREATE INDEX text_files_by_chunk ON text_files (last_chunk, first_chunk, run);

-- Whole lines, as one zstd frame. A file's second chunk has the text of its first as a zstd prefix.
CREATE TABLE text_chunks (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  first_line INTEGER NOT NULL,
  last_line INTEGER NOT NULL,
  frame BLOB NOT NULL
) STRICT;

-- The index, which db/text_index.c explains: consecutive chunks that share a bitmap,
CREATE TABLE text_groups (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  first_chunk INTEGER NOT NULL UNIQUE,
  last_chunk INTEGER NOT NULL,
  weight INTEGER NOT NULL
) STRICT;

-- the bitmaps of the latest groups,
CREATE TABLE text_bitmaps (
  id INTEGER PRIMARY KEY REFERENCES text_groups (id) ON DELETE CASCADE,
  bits BLOB NOT NULL
) STRICT;

-- and those of each earlier segment of 1,024 groups, transposed into 1,024 rows.
CREATE TABLE text_slices (
  id INTEGER PRIMARY KEY,
  bits BLOB NOT NULL
) STRICT;

CREATE TRIGGER text_files_delete AFTER DELETE ON text_files BEGIN
  DELETE FROM text_chunks WHERE id BETWEEN old.first_chunk AND old.last_chunk;
  DELETE FROM text_groups
    WHERE first_chunk BETWEEN (SELECT max (first_chunk) FROM text_groups WHERE first_chunk <= old.first_chunk)
                          AND old.last_chunk
      AND NOT EXISTS (SELECT 1 FROM text_chunks WHERE id BETWEEN first_chunk AND last_chunk);
END;

CREATE TRIGGER text_groups_delete AFTER DELETE ON text_groups
WHEN NOT EXISTS (SELECT 1 FROM text_groups WHERE id BETWEEN old.id & ~1023 AND old.id | 1023) BEGIN
  DELETE FROM text_slices WHERE id BETWEEN old.id & ~1023 AND old.id | 1023;
END;

-- A search counts every run of its window by job and result.
CREATE INDEX runs_for_search ON runs (finished, job, result);
