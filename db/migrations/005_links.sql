-- What failed runs are attributed to. docs/triage.md has the method.

CREATE TABLE triage_state (
  mask_version INTEGER NOT NULL,
  learned_run INTEGER NOT NULL,  -- passing runs up to this id have been learned from
  read_run INTEGER NOT NULL,     -- failed runs up to this id have their findings
  bug_revision INTEGER NOT NULL, -- of the bugs that the symptoms were decided against
  revision INTEGER NOT NULL      -- counts changes to links and cluster_runs
);
INSERT INTO triage_state VALUES (0, 0, 0, 0, 0);

-- Masked lines that are no evidence.
CREATE TABLE routine_lines (
  hash INTEGER PRIMARY KEY,
  shared INTEGER NOT NULL DEFAULT 0, -- 0: passing runs print it; 1: unrelated failures do
  seen INTEGER NOT NULL              -- the day on which it was last seen, in seconds
);
CREATE INDEX routine_lines_by_age ON routine_lines (seen);

-- Each distinct masked failure text or unusual log line, decided once.
CREATE TABLE symptoms (
  id INTEGER PRIMARY KEY,      -- a hash of the test and the masked text
  test TEXT,                   -- null for a log line
  decided INTEGER NOT NULL DEFAULT 0,
  per_job INTEGER NOT NULL DEFAULT 0, -- the decision depends on the run's job or release
  main_line INTEGER,           -- the hash of the line that says most
  headline TEXT,               -- that line, masked
  cluster TEXT,                -- where it goes while no bug explains it
  sample TEXT NOT NULL         -- as the first run printed it
);
CREATE INDEX symptoms_undecided ON symptoms (id) WHERE NOT decided;
CREATE INDEX symptoms_by_main_line ON symptoms (main_line) WHERE test IS NOT NULL;
CREATE INDEX symptoms_by_cluster ON symptoms (cluster) WHERE cluster IS NOT NULL;

-- The bugs that a symptom resembles, best first.
CREATE TABLE candidates (
  symptom INTEGER NOT NULL REFERENCES symptoms (id) ON DELETE CASCADE,
  rank INTEGER NOT NULL,
  bug INTEGER NOT NULL,
  outcome INTEGER NOT NULL, -- a MatchOutcome, of the whole decision
  confidence REAL NOT NULL,
  line INTEGER NOT NULL,    -- the hash of the masked line that matched
  signature TEXT,
  quote TEXT,
  quoted_in INTEGER NOT NULL,
  comment INTEGER NOT NULL,
  PRIMARY KEY (symptom, rank)
) WITHOUT ROWID;
CREATE INDEX candidates_by_bug ON candidates (bug);
CREATE INDEX candidates_by_source ON candidates (quoted_in);
CREATE INDEX candidates_by_line ON candidates (line);

-- Where a failed run shows a symptom.
CREATE TABLE findings (
  run INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  symptom INTEGER NOT NULL REFERENCES symptoms (id) ON DELETE CASCADE,
  failure INTEGER,              -- failures.id; null for a log line
  test INTEGER,                 -- tests.id; null for a log line
  wrapper INTEGER NOT NULL DEFAULT 0,
  console INTEGER NOT NULL DEFAULT 0, -- from the log in which the job reports its own failures
  file TEXT NOT NULL,
  line INTEGER NOT NULL DEFAULT 0,
  time INTEGER NOT NULL DEFAULT 0,
  repeats INTEGER NOT NULL DEFAULT 1,
  text TEXT,                    -- a log line as printed
  PRIMARY KEY (run, symptom)
) WITHOUT ROWID;
CREATE INDEX findings_by_symptom ON findings (symptom, run);

-- Runs whose links and clusters must be worked out again. The steps are in bot/ports/store_findings.h.
CREATE TABLE unsettled_runs (
  run INTEGER PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
  step INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX unsettled_runs_by_step ON unsettled_runs (step, run);

-- What people said with `link` and `unlink`. Names, not run ids, since a run can be read again.
CREATE TABLE verdicts (
  id INTEGER PRIMARY KEY,
  bug INTEGER NOT NULL,
  linked INTEGER NOT NULL,
  job TEXT,
  build TEXT,
  cluster TEXT,
  test TEXT,   -- when set, the phrase counts only in this test
  phrase TEXT, -- as printed, so that it can be masked afresh
  actor TEXT,
  time INTEGER NOT NULL
);

CREATE TABLE rule_hits (
  run INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  rule INTEGER NOT NULL,
  bug INTEGER NOT NULL,
  signature TEXT,
  file TEXT,
  line INTEGER NOT NULL,
  time INTEGER NOT NULL,
  text TEXT,
  PRIMARY KEY (run, rule)
) WITHOUT ROWID;
CREATE INDEX rule_hits_by_rule ON rule_hits (rule);
CREATE INDEX rule_hits_by_bug ON rule_hits (bug);

-- One row for a run and a bug, with the best evidence. bot/model/link.h explains the columns.
CREATE TABLE links (
  id INTEGER PRIMARY KEY,
  bug INTEGER NOT NULL,
  run INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  origin TEXT NOT NULL DEFAULT 'text', -- text, rule or person
  confidence REAL NOT NULL DEFAULT 1,
  symptom INTEGER,
  rule INTEGER NOT NULL DEFAULT 0,
  actor TEXT,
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
  UNIQUE (bug, run)
);
CREATE INDEX links_by_run ON links (run, bug);

CREATE TABLE clusters (
  id TEXT PRIMARY KEY,
  title TEXT NOT NULL,
  signature TEXT NOT NULL, -- masked
  sample TEXT NOT NULL,    -- the same line as printed
  test TEXT,
  cause INTEGER,           -- the symptom of a log line that comes before nearly all its failures
  merged_into TEXT,        -- an id stays valid after a merge
  mark TEXT,               -- infrastructure or ignored
  marked_by TEXT,
  mark_reason TEXT
) WITHOUT ROWID;
CREATE INDEX clusters_by_cause ON clusters (cause) WHERE cause IS NOT NULL;
CREATE INDEX clusters_by_merge ON clusters (merged_into) WHERE merged_into IS NOT NULL;

-- Hashes under which a new symptom finds the clusters that it may belong to.
CREATE TABLE cluster_keys (
  key INTEGER NOT NULL,
  cluster TEXT NOT NULL REFERENCES clusters (id) ON DELETE CASCADE,
  PRIMARY KEY (key, cluster)
) WITHOUT ROWID;
CREATE INDEX cluster_keys_by_cluster ON cluster_keys (cluster);

-- One row for a run and a cluster.
CREATE TABLE cluster_runs (
  id INTEGER PRIMARY KEY,
  cluster TEXT NOT NULL,
  run INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  symptom INTEGER,
  failures INTEGER NOT NULL DEFAULT 1, -- tests that it failed in this run
  test TEXT,
  file TEXT,
  line INTEGER NOT NULL DEFAULT 0,
  time INTEGER NOT NULL DEFAULT 0,
  text TEXT,
  signature TEXT,
  UNIQUE (cluster, run)
);
CREATE INDEX cluster_runs_by_run ON cluster_runs (run, cluster);

-- Every bug and cluster that has had runs. Triggers keep it, so that deleting a run counts as a change too.
CREATE TABLE subjects (
  bug INTEGER NOT NULL,  -- 0 for a cluster
  cluster TEXT NOT NULL, -- empty for a bug
  runs INTEGER NOT NULL,
  revision INTEGER NOT NULL,
  PRIMARY KEY (bug, cluster)
) WITHOUT ROWID;
CREATE INDEX subjects_by_revision ON subjects (revision);

CREATE TRIGGER link_added AFTER INSERT ON links BEGIN
  UPDATE triage_state SET revision = revision + 1;
  INSERT INTO subjects VALUES (new.bug, '', 1, (SELECT revision FROM triage_state))
    ON CONFLICT DO UPDATE SET runs = runs + 1, revision = excluded.revision;
END;
CREATE TRIGGER link_removed AFTER DELETE ON links BEGIN
  UPDATE triage_state SET revision = revision + 1;
  UPDATE subjects SET runs = runs - 1, revision = (SELECT revision FROM triage_state)
    WHERE bug = old.bug AND cluster = '';
END;
CREATE TRIGGER cluster_run_added AFTER INSERT ON cluster_runs BEGIN
  UPDATE triage_state SET revision = revision + 1;
  INSERT INTO subjects VALUES (0, new.cluster, 1, (SELECT revision FROM triage_state))
    ON CONFLICT DO UPDATE SET runs = runs + 1, revision = excluded.revision;
END;
CREATE TRIGGER cluster_run_removed AFTER DELETE ON cluster_runs BEGIN
  UPDATE triage_state SET revision = revision + 1;
  UPDATE subjects SET runs = runs - 1, revision = (SELECT revision FROM triage_state)
    WHERE bug = 0 AND cluster = old.cluster;
END;

-- A symptom goes with its last finding, so retention need not look for orphans.
CREATE TRIGGER finding_removed AFTER DELETE ON findings
WHEN NOT EXISTS (SELECT 1 FROM findings WHERE symptom = old.symptom) BEGIN
  DELETE FROM symptoms WHERE id = old.symptom;
END;
