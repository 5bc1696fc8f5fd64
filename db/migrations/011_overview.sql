-- What the dashboard's overview reads, so that it visits no runs, links or uninvolved bugs. Triggers keep it.
-- A day is a UTC day, counted from the epoch.

CREATE TABLE run_days (
  day INTEGER PRIMARY KEY,
  runs INTEGER NOT NULL,
  failed INTEGER NOT NULL
);

CREATE TABLE subject_days (
  day INTEGER NOT NULL,
  bug INTEGER NOT NULL,  -- 0 for a cluster
  cluster TEXT NOT NULL, -- empty for a bug
  runs INTEGER NOT NULL,
  PRIMARY KEY (day, bug, cluster)
) WITHOUT ROWID;

-- Writing here adds `runs` to the subject's count for the day of `run`, if that run still exists.
CREATE VIEW count_subject_day AS SELECT 0 AS bug, '' AS cluster, 0 AS run, 0 AS runs WHERE FALSE;
CREATE TRIGGER count_subject_day INSTEAD OF INSERT ON count_subject_day BEGIN
  INSERT INTO subject_days SELECT finished / 86400, new.bug, new.cluster, new.runs FROM runs WHERE id = new.run
    ON CONFLICT DO UPDATE SET runs = runs + excluded.runs;
  DELETE FROM subject_days WHERE new.runs < 0 AND runs = 0 AND bug = new.bug AND cluster = new.cluster
    AND day = (SELECT finished / 86400 FROM runs WHERE id = new.run);
END;

CREATE TRIGGER day_link_added AFTER INSERT ON links BEGIN
  INSERT INTO count_subject_day VALUES (new.bug, '', new.run, 1);
END;
CREATE TRIGGER day_link_removed AFTER DELETE ON links BEGIN
  INSERT INTO count_subject_day VALUES (old.bug, '', old.run, -1);
END;
CREATE TRIGGER day_cluster_run_added AFTER INSERT ON cluster_runs BEGIN
  INSERT INTO count_subject_day VALUES (0, new.cluster, new.run, 1);
END;
CREATE TRIGGER day_cluster_run_removed AFTER DELETE ON cluster_runs BEGIN
  INSERT INTO count_subject_day VALUES (0, old.cluster, old.run, -1);
END;

CREATE TRIGGER day_run_added AFTER INSERT ON runs BEGIN
  INSERT INTO run_days SELECT finished / 86400, 1, failed FROM runs_to_tally WHERE run = new.id
    ON CONFLICT DO UPDATE SET runs = runs + 1, failed = failed + excluded.failed;
END;

-- Its links go after it, when their day can no longer be looked up.
CREATE TRIGGER day_run_removed BEFORE DELETE ON runs BEGIN
  INSERT INTO count_subject_day SELECT bug, cluster, run, -1 FROM subject_runs WHERE run = old.id;
  UPDATE run_days SET runs = runs - 1, failed = failed - (old.result <> 'success')
    WHERE day = old.finished / 86400 AND EXISTS (SELECT 1 FROM runs_to_tally WHERE run = old.id);
END;

CREATE TABLE open_bug_keywords (
  keyword TEXT NOT NULL, -- in lower case
  bug INTEGER NOT NULL REFERENCES bugs (id) ON DELETE CASCADE,
  PRIMARY KEY (keyword, bug)
) WITHOUT ROWID;
CREATE INDEX open_bug_keywords_by_bug ON open_bug_keywords (bug);

CREATE VIEW keywords_to_index AS
  SELECT DISTINCT lower (k.value) AS keyword, b.id AS bug FROM bugs b, json_each (b.fields, '$.keywords') k
  WHERE b.is_open AND k.value IS NOT NULL;

CREATE TRIGGER keywords_of_new_bug AFTER INSERT ON bugs BEGIN
  INSERT INTO open_bug_keywords SELECT * FROM keywords_to_index WHERE bug = new.id;
END;
CREATE TRIGGER keywords_of_changed_bug AFTER UPDATE OF fields, is_open ON bugs BEGIN
  DELETE FROM open_bug_keywords WHERE bug = new.id;
  INSERT INTO open_bug_keywords SELECT * FROM keywords_to_index WHERE bug = new.id;
END;

CREATE INDEX actions_by_kind ON actions (kind);

INSERT INTO run_days SELECT finished / 86400, count (*), sum (failed) FROM runs_to_tally GROUP BY 1;
INSERT INTO subject_days
  SELECT finished / 86400, bug, cluster, count (*) FROM subject_runs JOIN runs ON id = run GROUP BY 1, 2, 3;
INSERT INTO open_bug_keywords SELECT * FROM keywords_to_index;
