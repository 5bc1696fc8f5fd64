-- The bugs, runs, jobs, tags and files that their source's last pass could not read.
CREATE TABLE unread_items (
  kind TEXT NOT NULL,   -- with source, a row of sources
  source TEXT NOT NULL,
  item TEXT NOT NULL,
  reason TEXT NOT NULL,
  since INTEGER NOT NULL,
  passes INTEGER NOT NULL DEFAULT 1,
  dismissed INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (kind, source, item)
) WITHOUT ROWID;

-- A controller's tag that came without its changelog is asked for again.
UPDATE payload_documents SET stamp = '' WHERE name IN (SELECT name FROM payloads WHERE changelog_from IS NULL);
