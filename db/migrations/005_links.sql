-- What failed runs are attributed to. docs/triage.md has the method.

-- Masked lines that passing runs print, or that unrelated failures share.
CREATE TABLE routine_lines (
  hash INTEGER PRIMARY KEY,
  passes INTEGER NOT NULL,  -- passing runs that printed it, counted until it is routine
  routine INTEGER NOT NULL, -- it is no evidence
  seen INTEGER NOT NULL     -- when it was last met, to within a day
);
CREATE INDEX routine_lines_by_age ON routine_lines (seen);

-- Each distinct masked failure text or unusual log line, decided once. bot/model/finding.h explains it.
CREATE TABLE symptoms (
  id INTEGER PRIMARY KEY,
  decided INTEGER NOT NULL DEFAULT 0,
  per_job INTEGER NOT NULL DEFAULT 0, -- the decision depends on the run's job or release
  main_line INTEGER,                  -- the hash of the headline
  main_number INTEGER NOT NULL DEFAULT 0,
  root INTEGER,
  vague INTEGER NOT NULL DEFAULT 0,
  cluster TEXT,
  test TEXT,
  headline TEXT,
  sample TEXT NOT NULL -- as the first run printed it
);
CREATE INDEX symptoms_undecided ON symptoms (id) WHERE decided = 0;
CREATE INDEX symptoms_by_main_line ON symptoms (main_line) WHERE test IS NOT NULL;
CREATE INDEX symptoms_by_cluster ON symptoms (cluster) WHERE cluster IS NOT NULL;

-- The bugs that a symptom resembles, best first.
CREATE TABLE candidates (
  symptom INTEGER NOT NULL REFERENCES symptoms (id) ON DELETE CASCADE,
  rank INTEGER NOT NULL,
  bug INTEGER NOT NULL,
  linked INTEGER NOT NULL,
  linked_by TEXT, -- a person
  confidence REAL NOT NULL,
  line INTEGER NOT NULL, -- the hash of the masked line that matched
  line_number INTEGER NOT NULL,
  signature TEXT,
  quote TEXT,
  quoted_in INTEGER NOT NULL,
  comment INTEGER NOT NULL,
  PRIMARY KEY (symptom, rank)
) WITHOUT ROWID;
CREATE INDEX candidates_by_bug ON candidates (bug);
CREATE INDEX candidates_by_source ON candidates (quoted_in);
CREATE INDEX candidates_by_line ON candidates (line);

-- Each bug as the symptoms were decided against it.
CREATE TABLE matched_bugs (
  bug INTEGER PRIMARY KEY,
  digest INTEGER NOT NULL, -- of all that matching reads in it
  due INTEGER              -- when time alone changes that
);
CREATE INDEX matched_bugs_by_due ON matched_bugs (due) WHERE due IS NOT NULL;

-- Where a failed run shows a symptom.
CREATE TABLE findings (
  run INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  symptom INTEGER NOT NULL REFERENCES symptoms (id) ON DELETE CASCADE,
  failure INTEGER, -- failures.id; null for a log line
  test INTEGER,    -- tests.id; null for a log line
  bug INTEGER,
  console INTEGER NOT NULL DEFAULT 0,
  line INTEGER NOT NULL DEFAULT 0,
  time INTEGER NOT NULL DEFAULT 0,
  repeats INTEGER NOT NULL DEFAULT 1,
  file TEXT NOT NULL,
  text TEXT,
  UNIQUE (run, symptom)
);
CREATE INDEX findings_by_symptom ON findings (symptom, run);

-- Runs whose links and clusters must be worked out again.
CREATE TABLE unsettled_runs (
  run INTEGER PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
  step INTEGER NOT NULL -- 0: links and clusters; 1: clusters only
);
CREATE INDEX unsettled_runs_by_step ON unsettled_runs (step, run);

-- What people said with `link` and `unlink`. bot/model/verdict.h explains the columns.
CREATE TABLE verdicts (
  id INTEGER PRIMARY KEY,
  bug INTEGER NOT NULL,
  linked INTEGER NOT NULL,
  job TEXT,
  build TEXT,
  cluster TEXT,
  test TEXT,
  phrase TEXT,
  actor TEXT NOT NULL,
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
  cluster TEXT, -- the cluster that a person linked
  UNIQUE (bug, run)
);
CREATE INDEX links_by_run ON links (run, bug);
CREATE INDEX links_by_people ON links (quoted_in) WHERE origin <> 'text';

CREATE TABLE clusters (
  id TEXT PRIMARY KEY,
  title TEXT NOT NULL,
  signature TEXT NOT NULL, -- masked
  sample TEXT NOT NULL,    -- the same line as printed
  test TEXT,
  cause INTEGER,           -- the symptom of a log line that nearly all its runs print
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

-- Both of those as one.
CREATE VIEW subject_runs AS
  SELECT bug, '' AS cluster, run FROM links UNION ALL SELECT 0, cluster, run FROM cluster_runs;

CREATE TABLE link_revision (revision INTEGER NOT NULL);
INSERT INTO link_revision VALUES (0);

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
  UPDATE link_revision SET revision = revision + 1;
  INSERT INTO subjects VALUES (new.bug, '', 1, (SELECT revision FROM link_revision))
    ON CONFLICT DO UPDATE SET runs = runs + 1, revision = excluded.revision;
END;
CREATE TRIGGER link_removed AFTER DELETE ON links BEGIN
  UPDATE link_revision SET revision = revision + 1;
  UPDATE subjects SET runs = runs - 1, revision = (SELECT revision FROM link_revision)
    WHERE bug = old.bug AND cluster = '';
END;
CREATE TRIGGER cluster_run_added AFTER INSERT ON cluster_runs BEGIN
  UPDATE link_revision SET revision = revision + 1;
  INSERT INTO subjects VALUES (0, new.cluster, 1, (SELECT revision FROM link_revision))
    ON CONFLICT DO UPDATE SET runs = runs + 1, revision = excluded.revision;
END;
CREATE TRIGGER cluster_run_removed AFTER DELETE ON cluster_runs BEGIN
  UPDATE link_revision SET revision = revision + 1;
  UPDATE subjects SET runs = runs - 1, revision = (SELECT revision FROM link_revision)
    WHERE bug = 0 AND cluster = old.cluster;
END;

-- A symptom goes with its last finding, so retention need not look for orphans.
CREATE TRIGGER finding_removed AFTER DELETE ON findings
WHEN NOT EXISTS (SELECT 1 FROM findings WHERE symptom = old.symptom) BEGIN
  DELETE FROM symptoms WHERE id = old.symptom;
END;
