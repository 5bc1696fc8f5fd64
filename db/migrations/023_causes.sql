-- Matching by a failure's structure. What was derived from text is made anew by the next pass; people's
-- corrections, rules and marks stay. docs/matching.md and docs/triage.md have the method.

DROP TRIGGER finding_removed;
DROP TABLE candidates;
DROP TABLE findings;
DROP TABLE symptoms;
DROP TABLE routine_lines;
DELETE FROM named_values WHERE key LIKE 'triage.%' AND key <> 'triage.read_run';
ALTER TABLE verdicts RENAME TO corrections;
ALTER TABLE links ADD basis TEXT;

-- The bugs' index. bot/model/indexed_bug.h explains the columns.
CREATE TABLE indexed_bugs (
  id INTEGER PRIMARY KEY,
  revision INTEGER NOT NULL,
  original INTEGER NOT NULL,
  clone_of INTEGER NOT NULL,
  created INTEGER NOT NULL,
  closed INTEGER NOT NULL,
  lines INTEGER NOT NULL
);
CREATE INDEX indexed_bugs_by_revision ON indexed_bugs (revision);

CREATE TABLE indexed_texts (
  bug INTEGER PRIMARY KEY,
  digest INTEGER NOT NULL,
  terms BLOB
);
CREATE VIRTUAL TABLE bug_terms USING fts5 (terms, content = '', detail = none, columnsize = 0, tokenize = ascii);
CREATE VIRTUAL TABLE bug_term_counts USING fts5vocab (bug_terms, row);

CREATE TABLE bug_searches (
  bug INTEGER NOT NULL,
  comment INTEGER NOT NULL,
  created INTEGER NOT NULL,
  regex TEXT NOT NULL,
  jobs TEXT,
  url TEXT NOT NULL
);
CREATE INDEX bug_searches_by_bug ON bug_searches (bug);

-- The patterns of the lines that a passing run prints, for as long as it is among its job's latest.
CREATE TABLE passing_patterns (
  run INTEGER PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
  patterns BLOB NOT NULL -- one zstd frame
);
CREATE INDEX runs_passing_with_logs ON runs (job, finished) WHERE result = 'success' AND has_logs;

-- What those runs teach, for a job; with an empty job, for the whole site.
CREATE TABLE baselines (
  job TEXT PRIMARY KEY,
  runs TEXT NOT NULL, -- a JSON array of [id, job, build]
  entries BLOB NOT NULL
);

-- Normalised lines that come with several unrelated causes.
CREATE TABLE scaffolding (
  line INTEGER PRIMARY KEY,
  learnt INTEGER NOT NULL
);

-- Each distinct failure or unusual log line, decided once. bot/model/occurrence.h explains the columns.
CREATE TABLE symptoms (
  id INTEGER PRIMARY KEY,
  decided INTEGER NOT NULL DEFAULT 0,
  is_failure INTEGER NOT NULL,
  per_job INTEGER NOT NULL DEFAULT 0,
  main_line INTEGER,
  main_number INTEGER NOT NULL DEFAULT 0,
  root INTEGER,
  rival INTEGER,
  cause_values INTEGER NOT NULL DEFAULT 0,
  test_key INTEGER NOT NULL DEFAULT 0,
  vague INTEGER NOT NULL DEFAULT 0,
  cluster TEXT,
  keys BLOB,
  test TEXT,
  headline TEXT,
  sample TEXT NOT NULL
);
CREATE INDEX symptoms_undecided ON symptoms (id) WHERE decided = 0;
CREATE INDEX symptoms_by_main_line ON symptoms (main_line) WHERE is_failure;
CREATE INDEX symptoms_by_cluster ON symptoms (cluster) WHERE cluster IS NOT NULL;

-- The bugs that a symptom resembles, best first.
CREATE TABLE candidates (
  symptom INTEGER NOT NULL REFERENCES symptoms (id) ON DELETE CASCADE,
  rank INTEGER NOT NULL,
  bug INTEGER NOT NULL,
  linked INTEGER NOT NULL, -- unless vetting holds it back
  linked_by TEXT,          -- a person
  basis TEXT,
  confidence REAL NOT NULL,
  line_number INTEGER NOT NULL,
  signature TEXT NOT NULL,
  quote TEXT,
  quoted_in INTEGER NOT NULL,
  comment INTEGER NOT NULL,
  PRIMARY KEY (symptom, rank)
) WITHOUT ROWID;
CREATE INDEX candidates_by_bug ON candidates (bug, signature);
CREATE INDEX candidates_by_source ON candidates (quoted_in);

-- The evidence that failed a check. bot/model/vetting.h explains the columns.
CREATE TABLE held_evidence (
  bug INTEGER NOT NULL,
  signature TEXT NOT NULL,
  basis TEXT NOT NULL,
  reason TEXT NOT NULL,
  hits INTEGER NOT NULL,
  runs INTEGER NOT NULL,
  PRIMARY KEY (bug, signature, basis)
) WITHOUT ROWID;

-- Where a failed run shows a symptom.
CREATE TABLE occurrences (
  run INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  symptom INTEGER NOT NULL REFERENCES symptoms (id) ON DELETE CASCADE,
  is_failure INTEGER NOT NULL,
  failure INTEGER, -- failures.id; null for what a log shows
  bug INTEGER,
  console INTEGER NOT NULL DEFAULT 0,
  aside INTEGER NOT NULL DEFAULT 0,
  line INTEGER NOT NULL DEFAULT 0,
  time INTEGER NOT NULL DEFAULT 0,
  repeats INTEGER NOT NULL DEFAULT 1,
  file TEXT NOT NULL,
  text TEXT,
  UNIQUE (run, symptom)
);
CREATE INDEX occurrences_by_symptom ON occurrences (symptom, run);

-- A symptom goes with its last occurrence, so retention need not look for orphans.
CREATE TRIGGER occurrence_removed AFTER DELETE ON occurrences
WHEN NOT EXISTS (SELECT 1 FROM occurrences WHERE symptom = old.symptom) BEGIN
  DELETE FROM symptoms WHERE id = old.symptom;
END;

-- The keys of the faults that a run had no room for, by which a later bug still finds them.
CREATE TABLE surplus_lines (
  run INTEGER PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
  keys BLOB NOT NULL
);

-- Runs whose logs must be read again.
CREATE TABLE unread_runs (run INTEGER PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE);

ALTER TABLE clusters ADD exemplar TEXT;     -- the failure that founded it, as printed
ALTER TABLE clusters ADD template TEXT;     -- shared by clusters that differ only in their values
ALTER TABLE clusters ADD merged_with TEXT;  -- the cluster that it joined; merged_into is the end of that chain
ALTER TABLE clusters ADD merge_reason TEXT; -- bot/model/cluster.h names them
ALTER TABLE clusters ADD apart TEXT;        -- shared by clusters that a person has parted
UPDATE clusters SET merged_with = merged_into, merge_reason = 'former' WHERE merged_into IS NOT NULL;
CREATE INDEX clusters_by_partner ON clusters (merged_with) WHERE merged_with IS NOT NULL;
CREATE INDEX clusters_by_template ON clusters (template) WHERE template IS NOT NULL;
CREATE INDEX clusters_by_test ON clusters (test) WHERE test IS NOT NULL;

-- Where runs were before everything was read anew, until the old ids have been handed on.
CREATE TABLE former_places (
  cluster TEXT NOT NULL,
  run INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  test TEXT,
  is_placed INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (cluster, run)
) WITHOUT ROWID;
CREATE INDEX former_places_by_run ON former_places (run);
