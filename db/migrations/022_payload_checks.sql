-- The blocking and informing jobs of a payload. bot/model/payload_record.h explains the columns.
CREATE TABLE payload_checks (
  payload TEXT NOT NULL REFERENCES payloads (name) ON DELETE CASCADE,
  name TEXT NOT NULL,
  state TEXT NOT NULL,
  url TEXT,
  retries INTEGER NOT NULL,
  blocking INTEGER NOT NULL,
  PRIMARY KEY (payload, name)
) WITHOUT ROWID;

-- The payloads that their sources still have are read once more, for their jobs.
DELETE FROM payload_documents;
