-- What the mirrors could not answer, kept for a pass that may fetch. bot/model/git_query.h explains the columns.
CREATE TABLE git_queries (
  kind INTEGER NOT NULL,
  repository TEXT NOT NULL,
  subject TEXT NOT NULL,
  base TEXT NOT NULL,
  deferred INTEGER NOT NULL,
  PRIMARY KEY (kind, repository, subject, base)
) WITHOUT ROWID;

-- bot/model/change.h explains these. The lists are joined by spaces.
ALTER TABLE changes ADD COLUMN claims TEXT NOT NULL DEFAULT '';
ALTER TABLE changes ADD COLUMN picked_from TEXT NOT NULL DEFAULT '';
ALTER TABLE changes ADD COLUMN patch_id TEXT; -- NULL until it is needed
CREATE INDEX changes_by_time ON changes (repository, merged);
CREATE INDEX changes_by_commit ON changes (commit_id);
