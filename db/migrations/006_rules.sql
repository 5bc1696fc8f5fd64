-- Rules that people wrote. bot/model/rule.h explains the columns.
CREATE TABLE rules (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  terms TEXT NOT NULL UNIQUE, -- JSON, from rule_terms_to_json ()
  forced INTEGER NOT NULL,
  author TEXT,
  created INTEGER NOT NULL,
  runaways INTEGER NOT NULL DEFAULT 0,
  applied_through INTEGER NOT NULL DEFAULT 0
) STRICT;
