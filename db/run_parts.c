#include "bot/ports/store_parts.h"
#include "bot/util/error.h"
#include "db/db.h"
#include "db/frame.h"
#include "db/roster.h"
#include "db/run_add.h"

GPtrArray *
store_run_parts (Store *store, RunId run, GError **error)
{
  gint64 id = 0;
  if (!db_get_int (store, &id, error, "SELECT roster FROM run_parts WHERE run = ?", DB_INT (run)))
    return NULL;
  g_autoptr (Roster) roster = roster_get (store, id, error);
  if (roster == NULL)
    return NULL;

  g_autoptr (GPtrArray) parts = run_parts_new ();
  g_autoptr (Query) row =
      db_query (store,
                "SELECT name, stored_as, origin, checksum, variants, result, partial, problems, cases"
                " FROM run_parts WHERE run = ? ORDER BY stored_as",
                DB_INT (run));
  while (db_next (row))
    {
      RunPart *part = run_parts_add (parts, db_text (row, 0));
      g_free (part->stored_as);
      part->stored_as = g_strdup (db_text (row, 1));
      part->origin = g_strdup (db_text (row, 2));
      part->checksum = db_int (row, 3);
      g_autoptr (json_object) variants = json_parse (db_text (row, 4), -1, NULL);
      if (variants != NULL)
        json_merge (part->variants, variants);
      part->has_result = run_result_parse (db_text (row, 5), &part->result);
      part->partial = db_int (row, 6) != 0;
      part->problems = g_strdup (db_text (row, 7));

      gsize size = 0;
      gconstpointer frame = db_blob (row, 8, &size);
      if (size > 0 && (part->cases = roster_unpack (roster, frame, size)) == NULL)
        return fail_null (error, "the stored cases of %s are damaged", part->stored_as);
    }
  return db_finish (row, error) ? g_steal_pointer (&parts) : NULL;
}

/* Also takes over the part's log, which is called @log in the run @from. */
static gboolean
insert_part (Store *store, Roster *roster, RunId run, const RunPart *part, RunId from, const char *log,
             GError **error)
{
  g_autoptr (GBytes) cases = part->cases ? roster_pack (roster, part->cases) : g_bytes_new (NULL, 0);
  return db_run (store, error,
                 "INSERT INTO run_parts (run, name, stored_as, origin, checksum, variants, result, partial, "
                 "problems, cases, roster)"
                 " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                 DB_INT (run), DB_TEXT (part->name), DB_TEXT (part->stored_as), DB_TEXT (part->origin),
                 DB_INT (part->checksum), DB_TEXT (json_format (part->variants)),
                 DB_TEXT (part->has_result ? run_result_name (part->result) : NULL), DB_INT (part->partial),
                 DB_TEXT (part->problems), DB_FRAME (cases), DB_INT (roster_id (roster)))
         && ((from == run && g_str_equal (log, part->stored_as))
             || db_run (store, error,
                        "UPDATE text_files SET run = ?, name = ? WHERE run = ? AND name = ? AND kind = ?",
                        DB_INT (run), DB_TEXT (part->stored_as), DB_INT (from), DB_TEXT (log),
                        DB_INT (TEXT_LOG)));
}

gboolean
store_run_add_parts (Store *store, Run *run, RunContent *content, const char *fingerprint, RunId earlier,
                     GPtrArray *kept, GPtrArray *added, GError **error)
{
  /* The earlier run steps aside until its logs have moved. No build's id holds a slash. */
  if (earlier != 0
      && !db_run (store, error, "UPDATE runs SET build = build || '/' WHERE id = ?", DB_INT (earlier)))
    return FALSE;
  g_autoptr (Roster) roster = roster_of_job (store, run->job, error);
  if (roster == NULL || !run_add (store, run, content, fingerprint, earlier, error))
    return FALSE;

  for (guint i = 0; i < added->len; i++)
    if (!insert_part (store, roster, run->id, added->pdata[i], run->id, ((RunPart *)added->pdata[i])->name,
                      error))
      return FALSE;
  for (guint i = 0; i < kept->len; i++)
    if (!insert_part (store, roster, run->id, kept->pdata[i], earlier, ((RunPart *)kept->pdata[i])->stored_as,
                      error))
      return FALSE;
  if (!roster_save (store, roster, run, run_content_quiet (content), error))
    return FALSE;
  return earlier == 0
         || (db_run (store, error, "DELETE FROM runs WHERE id = ?", DB_INT (earlier))
             && db_run (store, error,
                        "UPDATE runs SET has_logs = 1 WHERE id = ?1"
                        " AND EXISTS (SELECT 1 FROM text_files WHERE run = ?1 AND kind = ?2)",
                        DB_INT (run->id), DB_INT (TEXT_LOG)));
}
