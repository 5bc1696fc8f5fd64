CREATE TABLE payloads (
  name TEXT PRIMARY KEY,
  source TEXT, -- NULL for a tested commit
  stream TEXT NOT NULL,
  release TEXT NOT NULL,
  created INTEGER NOT NULL,
  phase TEXT,
  promoted_from TEXT,
  url TEXT,
  complete INTEGER NOT NULL
);
CREATE INDEX payloads_by_release ON payloads (release, created);
