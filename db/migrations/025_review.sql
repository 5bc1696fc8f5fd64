-- People's answers on links that regbot had made: the site's record. Retention leaves it alone.
CREATE TABLE judged_links (
  bug INTEGER NOT NULL,
  job TEXT NOT NULL,
  build TEXT NOT NULL,
  confidence REAL NOT NULL,
  is_right INTEGER NOT NULL,
  PRIMARY KEY (bug, job, build)
) WITHOUT ROWID;
