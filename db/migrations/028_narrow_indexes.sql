-- With these, the bugs and clusters behind a test's failures are found without reading the runs' other failures.
CREATE INDEX occurrences_by_failure ON occurrences (failure, run, symptom, bug) WHERE failure IS NOT NULL;
CREATE INDEX subject_runs_by_test ON subject_runs (test, run, subject) WHERE test IS NOT NULL;

DROP INDEX failures_by_test;
CREATE INDEX failures_by_test ON failures (test, run, flake, wrapper);

-- A run's row is wide, and few runs are partial.
CREATE INDEX partial_runs ON runs (id) WHERE partial;

-- For the overview, which would otherwise read a wide row for each bug and link.
CREATE INDEX bugs_by_state_since ON bugs (state_since);
CREATE INDEX text_links_by_day ON subject_runs (day, run, bug, confidence, basis, signature, origin)
WHERE bug IS NOT NULL AND origin = 'text';
