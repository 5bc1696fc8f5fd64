-- bot/model/run_rule.h decides which runs are tallied and which failed. The triggers that are left only sum.
ALTER TABLE tallied_runs ADD COLUMN failed INTEGER NOT NULL DEFAULT 0;
UPDATE tallied_runs SET failed = 1 WHERE run IN (SELECT run FROM runs_to_tally WHERE failed);

DROP TRIGGER tally_new_run;
DROP TRIGGER tally_changed_run;
DROP VIEW tally_run;
DROP TRIGGER day_run_added;
DROP TRIGGER day_run_removed;
DROP VIEW runs_to_tally;

CREATE TRIGGER day_tallied_run_added AFTER INSERT ON tallied_runs BEGIN
  INSERT INTO run_days VALUES (new.finished / 86400, 1, new.failed)
    ON CONFLICT DO UPDATE SET runs = runs + 1, failed = failed + excluded.failed;
END;

CREATE TRIGGER day_tallied_run_removed AFTER DELETE ON tallied_runs BEGIN
  UPDATE run_days SET runs = runs - 1, failed = failed - old.failed WHERE day = old.finished / 86400;
END;

-- A run's links go after it, when their day can no longer be looked up.
CREATE TRIGGER day_run_removed BEFORE DELETE ON runs BEGIN
  INSERT INTO count_subject_day SELECT bug, cluster, run, -1 FROM subject_runs WHERE run = old.id;
END;
