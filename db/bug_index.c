/* The bugs' index. FTS5 keeps the postings, with each term as a word of eight hex digits. */
#include "bot/ports/store_bug_index.h"
#include "db/rows.h"

#include <string.h>

#define WORD_LENGTH 8

static void
term_to_word (guint32 term, char *word)
{
  for (int i = 0; i < WORD_LENGTH; i++)
    word[i] = "0123456789abcdef"[term >> (28 - 4 * i) & 0xf];
}

static char *
terms_to_text (const GArray *terms)
{
  char *text = g_strnfill (terms->len * (WORD_LENGTH + 1), ' ');
  for (gsize i = 0; i < terms->len; i++)
    term_to_word (g_array_index (terms, guint32, i), text + i * (WORD_LENGTH + 1));
  return text;
}

GArray *
store_bug_index_stale (Store *store, int limit, GError **error)
{
  /* Bugs are indexed in the order of their revisions, so the highest one indexed is a cursor. */
  return db_get_ints (
      store, error,
      "SELECT id FROM bugs b WHERE revision >= (SELECT coalesce (max (revision), 0) FROM indexed_bugs)"
      " AND revision IS NOT (SELECT revision FROM indexed_bugs WHERE id = b.id)"
      " ORDER BY revision, id LIMIT ?",
      DB_INT (limit));
}

gboolean
store_bug_index_digest (Store *store, BugId bug, gint64 *out_digest, GError **error)
{
  return db_get_int (store, out_digest, error, "SELECT digest FROM indexed_texts WHERE bug = ?",
                     DB_INT (bug));
}

gboolean
store_bug_index_put (Store *store, const IndexedBug *bug, gint64 revision, GError **error)
{
  return db_run (store, error,
                 "INSERT INTO indexed_bugs VALUES (?1, ?2, ?3, ?4, ?5, ?6, max (?7, 0)) ON CONFLICT DO UPDATE"
                 " SET revision = ?2, original = ?3, clone_of = ?4, created = ?5, closed = ?6,"
                 " lines = iif (?7 < 0, lines, ?7)",
                 DB_INT (bug->id), DB_INT (revision), DB_INT (bug->original), DB_INT (bug->clone_of),
                 DB_INT (bug->created), DB_INT (bug->closed), DB_INT (bug->lines));
}

GArray *
store_bug_terms (Store *store, BugId bug, GError **error)
{
  g_autoptr (GArray) terms = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (Query) query = db_query (store, "SELECT terms FROM indexed_texts WHERE bug = ?", DB_INT (bug));
  gsize size = 0;
  gconstpointer bytes = db_next (query) ? db_blob (query, 0, &size) : NULL;
  g_array_append_vals (terms, bytes, size / sizeof (guint32));
  return db_finish (query, error) ? g_steal_pointer (&terms) : NULL;
}

static gboolean
put_terms (Store *store, BugId bug, gint64 digest, const GArray *terms, GError **error)
{
  /* An index that keeps no content must be told what it had. */
  g_autoptr (GArray) earlier = store_bug_terms (store, bug, error);
  if (earlier == NULL)
    return FALSE;
  g_autofree char *before = terms_to_text (earlier), *after = terms_to_text (terms);
  if (earlier->len > 0
      && !db_run (store, error, "INSERT INTO bug_terms (bug_terms, rowid, terms) VALUES ('delete', ?, ?)",
                  DB_INT (bug), DB_TEXT (before)))
    return FALSE;
  if (terms->len > 0
      && !db_run (store, error, "INSERT INTO bug_terms (rowid, terms) VALUES (?, ?)", DB_INT (bug),
                  DB_TEXT (after)))
    return FALSE;
  return db_run (store, error, "INSERT OR REPLACE INTO indexed_texts VALUES (?, ?, ?)", DB_INT (bug),
                 DB_INT (digest), DB_BLOB (terms->data, terms->len * sizeof (guint32)));
}

gboolean
store_bug_index_put_text (Store *store, BugId bug, gint64 digest, const GArray *terms, GPtrArray *searches,
                          GError **error)
{
  if (!put_terms (store, bug, digest, terms, error)
      || !db_run (store, error, "DELETE FROM bug_searches WHERE bug = ?", DB_INT (bug)))
    return FALSE;
  for (guint i = 0; i < searches->len; i++)
    {
      const SearchLink *link = searches->pdata[i];
      if (!db_run (store, error, "INSERT INTO bug_searches VALUES (?, ?, ?, ?, ?, ?)", DB_INT (bug),
                   DB_INT (link->comment), DB_INT (link->created), DB_TEXT (link->regex),
                   DB_TEXT (link->jobs), DB_TEXT (link->url)))
        return FALSE;
    }
  return TRUE;
}

gboolean
store_bug_index_clear (Store *store, GError **error)
{
  return db_script (store,
                    "DELETE FROM indexed_bugs; DELETE FROM indexed_texts; DELETE FROM bug_searches;"
                    " INSERT INTO bug_terms (bug_terms) VALUES ('delete-all')",
                    error);
}

GArray *
store_bug_index_list (Store *store, GError **error)
{
  g_autoptr (GArray) bugs = g_array_new (FALSE, FALSE, sizeof (IndexedBug));
  g_autoptr (Query) query = db_query (
      store,
      "SELECT id, original, clone_of, created, closed, lines FROM indexed_bugs WHERE lines > 0 ORDER BY id");
  while (db_next (query))
    {
      IndexedBug bug = { db_int (query, 0), db_int (query, 1), db_int (query, 2),
                         db_int (query, 3), db_int (query, 4), db_int (query, 5) };
      g_array_append_val (bugs, bug);
    }
  return db_finish (query, error) ? g_steal_pointer (&bugs) : NULL;
}

static gpointer
read_search (Query *row)
{
  SearchLink link = { db_int (row, 0),
                      db_int (row, 1),
                      db_int (row, 2),
                      g_strdup (db_text (row, 3)),
                      g_strdup (db_text (row, 4)),
                      g_strdup (db_text (row, 5)) };
  return g_memdup2 (&link, sizeof link);
}

GPtrArray *
store_bug_searches (Store *store, GError **error)
{
  Query *query = db_query (
      store, "SELECT bug, comment, created, regex, jobs, url FROM bug_searches ORDER BY bug, rowid");
  return db_collect (query, read_search, (GDestroyNotify)search_link_free, error);
}

GArray *
store_term_holders (Store *store, guint32 term, guint limit, guint *out_count, GError **error)
{
  char word[WORD_LENGTH + 1] = "";
  term_to_word (term, word);
  g_autoptr (GArray) holders = db_get_ints (store, error, "SELECT rowid FROM bug_terms (?) LIMIT ?",
                                            DB_TEXT (word), DB_INT (limit + 1));
  if (holders == NULL)
    return NULL;
  gint64 count = holders->len;
  if (count > limit
      && !db_get_int (store, &count, error, "SELECT doc FROM bug_term_counts WHERE term = ?", DB_TEXT (word)))
    return NULL;
  *out_count = count;
  return g_array_set_size (g_steal_pointer (&holders), count > limit ? 0 : count);
}
