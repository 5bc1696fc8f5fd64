-- The bugs whose fix did not work, as of the latest decision on each, whatever became of its actions.
CREATE TABLE failed_fixes (
  from_replay INTEGER NOT NULL,
  bug INTEGER NOT NULL,
  release TEXT NOT NULL,
  payload TEXT, -- the first with the fix
  runs INTEGER NOT NULL,
  matched INTEGER NOT NULL,
  PRIMARY KEY (from_replay, bug)
) WITHOUT ROWID;
-- So that the next pass decides on every bug, and fills it.
UPDATE named_values SET value = '{}' WHERE key IN ('decide.position', 'decide.replay_position');

CREATE INDEX audit_by_action ON audit (action) WHERE action IS NOT NULL;
CREATE INDEX actions_by_undone ON actions (undoes) WHERE undoes IS NOT NULL;
