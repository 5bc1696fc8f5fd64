-- Bugs and clusters share their tables, by the key of bot/model/subject.h.

CREATE TEMP TABLE old_subjects AS SELECT * FROM subjects;
DROP TRIGGER day_run_removed;
DROP VIEW count_subject_day;
DROP VIEW subject_runs;
DROP TABLE subject_days;
DROP TABLE subjects;

-- Every bug and cluster that has had runs.
CREATE TABLE subjects (
  key TEXT PRIMARY KEY,
  bug INTEGER UNIQUE, -- null for a cluster
  cluster TEXT AS (iif (bug IS NULL, key, NULL)),
  runs INTEGER NOT NULL,
  revision INTEGER NOT NULL -- link_revision, when its runs last changed
) WITHOUT ROWID;
CREATE INDEX subjects_by_revision ON subjects (revision);

-- One row for a run and a subject, with the best evidence. bot/model/link.h explains the columns.
CREATE TABLE subject_runs (
  id INTEGER PRIMARY KEY,
  subject TEXT NOT NULL,
  bug INTEGER, -- null for a cluster
  cluster TEXT AS (iif (bug IS NULL, subject, NULL)),
  via_cluster TEXT, -- the cluster that a person linked to the bug
  run INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  day INTEGER NOT NULL, -- of the run's finish, for subject_days
  origin TEXT NOT NULL DEFAULT 'text', -- text, rule or person
  basis TEXT,
  confidence REAL NOT NULL DEFAULT 1,
  symptom INTEGER,
  rule INTEGER NOT NULL DEFAULT 0,
  actor TEXT,
  failures INTEGER NOT NULL DEFAULT 0,
  test TEXT,
  file TEXT,
  line INTEGER NOT NULL DEFAULT 0,
  time INTEGER NOT NULL DEFAULT 0,
  text TEXT,
  signature TEXT,
  signatures TEXT NOT NULL DEFAULT '[]', -- a JSON array
  quote TEXT,
  quoted_in INTEGER NOT NULL DEFAULT 0,
  comment INTEGER NOT NULL DEFAULT 0,
  runner_up INTEGER NOT NULL DEFAULT 0,
  runner_up_confidence REAL NOT NULL DEFAULT 0,
  UNIQUE (subject, run)
);

-- A day is a UTC day, counted from the epoch.
CREATE TABLE subject_days (
  day INTEGER NOT NULL,
  subject TEXT NOT NULL,
  runs INTEGER NOT NULL,
  PRIMARY KEY (day, subject)
) WITHOUT ROWID;

INSERT INTO subjects (key, bug, runs, revision)
  SELECT iif (bug = 0, cluster, bug), nullif (bug, 0), runs, revision FROM old_subjects;
INSERT INTO subject_runs (subject, bug, via_cluster, run, day, origin, basis, confidence, symptom, rule, actor,
    test, file, line, time, text, signature, signatures, quote, quoted_in, comment, runner_up, runner_up_confidence)
  SELECT bug, bug, cluster, run, finished / 86400, origin, basis, confidence, symptom, rule, actor,
    test, file, line, time, text, signature, signatures, quote, quoted_in, comment, runner_up, runner_up_confidence
  FROM links CROSS JOIN runs ON runs.id = run;
INSERT INTO subject_runs (subject, run, day, symptom, failures, test, file, line, time, text, signature, signatures)
  SELECT cluster, run, finished / 86400, symptom, failures, test, file, line, time, text, signature,
    json_array (signature)
  FROM cluster_runs CROSS JOIN runs ON runs.id = run;
INSERT INTO subject_days SELECT day, subject, count (*) FROM subject_runs GROUP BY 1, 2;

DROP TABLE old_subjects;
DROP TABLE links;
DROP TABLE cluster_runs;

CREATE INDEX subject_runs_by_run ON subject_runs (run, bug, subject);
CREATE INDEX links_by_bug ON subject_runs (bug, run) WHERE bug IS NOT NULL;
CREATE INDEX links_by_people ON subject_runs (quoted_in) WHERE origin <> 'text';

-- For what is asked of bugs alone.
CREATE VIEW links AS SELECT * FROM subject_runs WHERE bug IS NOT NULL;

-- These keep the counts. They are triggers so that deleting a run is counted too.
CREATE TRIGGER subject_run_added AFTER INSERT ON subject_runs BEGIN
  UPDATE link_revision SET revision = revision + 1;
  INSERT INTO subjects (key, bug, runs, revision) VALUES (new.subject, new.bug, 1, (SELECT revision FROM link_revision))
    ON CONFLICT (key) DO UPDATE SET runs = runs + 1, revision = excluded.revision;
  INSERT INTO subject_days VALUES (new.day, new.subject, 1) ON CONFLICT DO UPDATE SET runs = runs + 1;
END;

CREATE TRIGGER subject_run_removed AFTER DELETE ON subject_runs BEGIN
  UPDATE link_revision SET revision = revision + 1;
  UPDATE subjects SET runs = runs - 1, revision = (SELECT revision FROM link_revision) WHERE key = old.subject;
  UPDATE subject_days SET runs = runs - 1 WHERE day = old.day AND subject = old.subject;
  DELETE FROM subject_days WHERE day = old.day AND subject = old.subject AND runs = 0;
END;
