-- Chat commands that changed something, so that a repeated delivery acts once.
CREATE TABLE chat_deliveries (
  key TEXT PRIMARY KEY,
  received INTEGER NOT NULL,
  finished INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;

-- What each chat has been told. A row goes once its news has not held for `quiet` seconds.
CREATE TABLE announcements (
  chat TEXT NOT NULL,
  kind TEXT NOT NULL,
  key TEXT NOT NULL,
  last_held INTEGER NOT NULL,
  quiet INTEGER NOT NULL,
  PRIMARY KEY (chat, kind, key)
) WITHOUT ROWID;
