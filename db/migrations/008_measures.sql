-- Runs counted by job and payload, so that a measurement never reads the runs that passed.
-- Triggers keep them. bot/measure/tallies.h explains the counts.
CREATE TABLE tally_jobs (
  id INTEGER PRIMARY KEY,
  release TEXT NOT NULL,
  job TEXT NOT NULL,
  variants TEXT NOT NULL,
  usual_tests INTEGER NOT NULL DEFAULT 0, -- in the passing run that was stored last
  UNIQUE (release, job, variants)
);

CREATE TABLE tallies (
  id INTEGER PRIMARY KEY,
  job INTEGER NOT NULL REFERENCES tally_jobs (id),
  payload TEXT NOT NULL,      -- or empty
  from_payload TEXT NOT NULL, -- or empty
  day INTEGER NOT NULL,       -- 0, except for runs with no payload
  first_started INTEGER NOT NULL,
  runs INTEGER NOT NULL DEFAULT 0,
  blind INTEGER NOT NULL DEFAULT 0,
  passed INTEGER NOT NULL DEFAULT 0,
  passed_seconds INTEGER NOT NULL DEFAULT 0,
  UNIQUE (job, payload, from_payload, day)
);

-- What each run adds to its tally. Aborted runs, presubmits and aggregates have no row.
CREATE TABLE tallied_runs (
  run INTEGER PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
  tally INTEGER NOT NULL,
  finished INTEGER NOT NULL,
  seconds INTEGER NOT NULL,
  blind INTEGER NOT NULL,
  passed INTEGER NOT NULL
);

CREATE VIEW runs_to_tally AS
SELECT id AS run, release, job, variants, finished,
  coalesce (payload, '') AS payload,
  coalesce (from_payload, '') AS from_payload,
  iif (coalesce (payload, '') = '', finished / 86400, 0) AS day,
  iif (started > 0, started, finished) AS started,
  tests,
  result <> 'success' AS failed,
  tests = 0 OR partial OR result = 'error' AS unreported,
  result = 'success' AND started > 0 AS passed
FROM runs
WHERE result <> 'aborted' AND kind IN ('periodic', 'postsubmit');

-- Writing a run's id here counts that run, so that the triggers on runs share one body.
CREATE VIEW tally_run AS SELECT 0 AS run WHERE FALSE;
CREATE TRIGGER tally_run INSTEAD OF INSERT ON tally_run
BEGIN
  INSERT INTO tally_jobs (release, job, variants, usual_tests)
  SELECT release, job, variants, iif (failed, 0, tests) FROM runs_to_tally WHERE run = new.run
  ON CONFLICT DO UPDATE SET usual_tests = excluded.usual_tests WHERE excluded.usual_tests > 0;

  INSERT INTO tallies (job, payload, from_payload, day, first_started)
  SELECT j.id, r.payload, r.from_payload, r.day, r.started
  FROM runs_to_tally r JOIN tally_jobs j USING (release, job, variants) WHERE r.run = new.run
  ON CONFLICT DO UPDATE SET first_started = min (first_started, excluded.first_started);

  INSERT INTO tallied_runs (run, tally, finished, seconds, blind, passed)
  SELECT r.run, t.id, r.finished, max (r.finished - r.started, 0),
    r.failed AND (r.unreported OR r.tests * 2 < j.usual_tests), r.passed
  FROM runs_to_tally r JOIN tally_jobs j USING (release, job, variants)
  JOIN tallies t ON (t.job, t.payload, t.from_payload, t.day) = (j.id, r.payload, r.from_payload, r.day)
  WHERE r.run = new.run;
END;

CREATE TRIGGER tally_new_run AFTER INSERT ON runs
BEGIN
  INSERT INTO tally_run VALUES (new.id);
END;

CREATE TRIGGER tally_changed_run
AFTER UPDATE OF job, kind, result, started, finished, payload, from_payload, release, variants, tests, partial
ON runs
BEGIN
  DELETE FROM tallied_runs WHERE run = old.id;
  INSERT INTO tally_run VALUES (new.id);
END;

-- Rises whenever a measurement may have changed for a reason that this part stores.
CREATE TABLE measure_revision (revision INTEGER NOT NULL);
INSERT INTO measure_revision VALUES (0);

CREATE TRIGGER tally_add AFTER INSERT ON tallied_runs
BEGIN
  UPDATE tallies
  SET runs = runs + 1, blind = blind + new.blind, passed = passed + new.passed,
    passed_seconds = passed_seconds + new.passed * new.seconds
  WHERE id = new.tally;
  UPDATE measure_revision SET revision = revision + 1;
END;

CREATE TRIGGER tally_subtract AFTER DELETE ON tallied_runs
BEGIN
  UPDATE tallies
  SET runs = runs - 1, blind = blind - old.blind, passed = passed - old.passed,
    passed_seconds = passed_seconds - old.passed * old.seconds
  WHERE id = old.tally;
  DELETE FROM tallies WHERE id = old.tally AND runs = 0;
  UPDATE measure_revision SET revision = revision + 1;
END;

CREATE INDEX bugs_by_clone ON bugs (json_extract (fields, '$.clone_of'));

-- People's answers to the questions of the impact statement.
CREATE TABLE impact_answers (
  bug INTEGER NOT NULL,
  question TEXT NOT NULL,
  text TEXT NOT NULL,
  who TEXT NOT NULL,
  answered INTEGER NOT NULL,
  PRIMARY KEY (bug, question)
);
