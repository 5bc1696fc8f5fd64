-- bot/model/payload.h explains the columns.
CREATE TABLE payloads (
  name TEXT PRIMARY KEY,
  source TEXT, -- NULL for a tested commit
  stream TEXT NOT NULL,
  release TEXT NOT NULL,
  created INTEGER NOT NULL,
  phase TEXT,
  promoted_from TEXT,
  url TEXT,
  complete INTEGER NOT NULL,
  changelog_from TEXT, -- the payload that its changelog starts from
  compared_with TEXT   -- the payload before it when its ranges were queued; empty for the first of a stream
);
CREATE INDEX payloads_by_release ON payloads (release, created);
CREATE INDEX payloads_by_changelog ON payloads (changelog_from) WHERE changelog_from IS NOT NULL;

CREATE TABLE payload_images (
  payload TEXT NOT NULL REFERENCES payloads (name) ON DELETE CASCADE,
  name TEXT NOT NULL,
  repository TEXT NOT NULL,
  commit_id TEXT NOT NULL,
  PRIMARY KEY (payload, name)
) WITHOUT ROWID;
CREATE INDEX payload_images_by_repository ON payload_images (repository, commit_id);

-- The files and tags that were read, so that they are read again only when their stamp changes.
CREATE TABLE payload_documents (
  source TEXT NOT NULL,
  name TEXT NOT NULL,
  stamp TEXT NOT NULL,
  PRIMARY KEY (source, name)
) WITHOUT ROWID;

-- bot/model/change.h explains the columns.
CREATE TABLE changes (
  id INTEGER PRIMARY KEY,
  repository TEXT NOT NULL,
  commit_id TEXT NOT NULL, -- empty when only a changelog names it
  pr INTEGER NOT NULL,
  title TEXT NOT NULL,
  merged INTEGER NOT NULL,
  members TEXT NOT NULL, -- joined by spaces, like undoes
  undoes TEXT NOT NULL,
  may_revert INTEGER NOT NULL,
  UNIQUE (repository, pr, commit_id)
);
CREATE INDEX changes_that_revert ON changes (repository, merged) WHERE may_revert;

-- What git says of a pull request replaces what a changelog said.
CREATE VIEW best_changes AS
SELECT * FROM changes c
WHERE commit_id != ''
  OR NOT EXISTS (SELECT 1 FROM changes WHERE repository = c.repository AND pr = c.pr AND commit_id != '');

-- The bugs that a change's title claims to fix.
CREATE TABLE change_bugs (
  bug INTEGER NOT NULL,
  change INTEGER NOT NULL REFERENCES changes (id),
  PRIMARY KEY (bug, change)
) WITHOUT ROWID;

CREATE TABLE changelog_entries (
  change INTEGER NOT NULL REFERENCES changes (id),
  payload TEXT NOT NULL REFERENCES payloads (name) ON DELETE CASCADE,
  PRIMARY KEY (payload, change)
) WITHOUT ROWID;
CREATE INDEX changelog_entries_by_change ON changelog_entries (change);

-- A range of one repository. An empty base stands for the history before a stream's first payload.
CREATE TABLE ranges (
  id INTEGER PRIMARY KEY,
  repository TEXT NOT NULL,
  base TEXT NOT NULL,
  head TEXT NOT NULL,
  done INTEGER NOT NULL,
  queued INTEGER NOT NULL,
  UNIQUE (repository, base, head)
);
CREATE INDEX ranges_to_read ON ranges (queued) WHERE NOT done;

CREATE TABLE range_changes (
  range INTEGER NOT NULL REFERENCES ranges (id),
  position INTEGER NOT NULL,
  change INTEGER NOT NULL REFERENCES changes (id),
  dropped INTEGER NOT NULL,
  PRIMARY KEY (range, position)
) WITHOUT ROWID;

CREATE TABLE change_diffs (
  commit_id TEXT PRIMARY KEY,
  stored INTEGER NOT NULL,
  files BLOB NOT NULL -- one zstd frame of each file's path, added lines and removed lines, each ended by a NUL
);
CREATE INDEX change_diffs_by_age ON change_diffs (stored);

CREATE TABLE ancestry (
  commit_id TEXT NOT NULL,
  head TEXT NOT NULL,
  contained INTEGER NOT NULL,
  PRIMARY KEY (commit_id, head)
) WITHOUT ROWID;

-- When git was last searched in vain for a pull request that a bug links to.
CREATE TABLE pull_searches (
  repository TEXT NOT NULL,
  pr INTEGER NOT NULL,
  searched INTEGER NOT NULL,
  problem TEXT, -- NULL when the repository was read
  PRIMARY KEY (repository, pr)
) WITHOUT ROWID;

-- Every repository that a payload is built from.
CREATE TABLE repositories (
  url TEXT PRIMARY KEY,
  component TEXT -- from its OWNERS file
) WITHOUT ROWID;

-- What people said with `fixed-by`.
CREATE TABLE bug_fixes (
  bug INTEGER NOT NULL,
  reference TEXT NOT NULL, -- URL#N or URL@COMMIT
  is_fix INTEGER NOT NULL,
  PRIMARY KEY (bug, reference)
) WITHOUT ROWID;

CREATE TABLE payloads_revision (revision INTEGER NOT NULL);
INSERT INTO payloads_revision VALUES (0);
CREATE TRIGGER payload_added AFTER INSERT ON payloads
BEGIN UPDATE payloads_revision SET revision = revision + 1; END;
CREATE TRIGGER payload_read_again AFTER UPDATE OF complete ON payloads
BEGIN UPDATE payloads_revision SET revision = revision + 1; END;
CREATE TRIGGER change_added AFTER INSERT ON changes
BEGIN UPDATE payloads_revision SET revision = revision + 1; END;
CREATE TRIGGER bug_fix_added AFTER INSERT ON bug_fixes
BEGIN UPDATE payloads_revision SET revision = revision + 1; END;
