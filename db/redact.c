/* Redacts what was stored before a kind of secret was recognised. It runs inside the migration. */
#include "bot/ports/store_runs.h"
#include "bot/ports/store_text.h"
#include "bot/read/run_secrets.h"
#include "bot/text/random_words.h"
#include "bot/text/secrets.h"
#include "db/connection.h"
#include "db/frame.h"
#include "db/tally_run.h"

#include <string.h>

/* redact (TEXT), and redact (TEXT, 1) for what is yet to be sent. */
static void
sql_redact (sqlite3_context *context, int count, sqlite3_value **values)
{
  g_autofree char *text = secrets_redact ((const char *)sqlite3_value_text (values[0]));
  sqlite3_result_text (context, text && count > 1 ? random_words_redact (text) : g_steal_pointer (&text), -1,
                       g_free);
}

static void
redact_strings (json_object *value, gboolean goes_outward)
{
  if (json_object_is_type (value, json_type_string))
    {
      g_autofree char *text = secrets_redact (json_object_get_string (value));
      g_autofree char *outward = goes_outward ? random_words_redact (text) : NULL;
      json_object_set_string (value, outward ? outward : text);
    }
  else if (json_object_is_type (value, json_type_object))
    {
      json_object_object_foreach (value, key, member)
        if (key != NULL)
          redact_strings (member, goes_outward);
    }
  else
    JSON_FOREACH (item, value)
      redact_strings (item, goes_outward);
}

/* The same for each string in a JSON document. */
static void
sql_redact_json (sqlite3_context *context, int count, sqlite3_value **values)
{
  const char *text = (const char *)sqlite3_value_text (values[0]);
  g_autoptr (json_object) document = text ? json_parse (text, -1, NULL) : NULL;
  redact_strings (document, count > 1);
  sqlite3_result_text (context, document ? json_format (document) : text, -1, SQLITE_TRANSIENT);
}

static void
sql_redact_frame (sqlite3_context *context, G_GNUC_UNUSED int count, sqlite3_value **values)
{
  g_autoptr (GByteArray) bytes =
      frame_unpack (sqlite3_value_blob (values[0]), sqlite3_value_bytes (values[0]));
  const char *text = bytes ? (const char *)g_byte_array_append (bytes, (const guint8 *)"", 1)->data : NULL;
  g_autofree char *redacted = secrets_redact (text);
  if (g_strcmp0 (text, redacted) == 0)
    {
      sqlite3_result_value (context, values[0]);
      return;
    }
  g_autoptr (GBytes) frame = frame_pack (redacted, strlen (redacted));
  sqlite3_result_blob64 (context, g_bytes_get_data (frame, NULL), g_bytes_get_size (frame), SQLITE_TRANSIENT);
}

/* Tests whose names become equal become one test. */
static const char columns[] =
    "UPDATE failures SET text = redact_frame (text), suite = redact (suite);"
    "UPDATE OR IGNORE tests SET name = redact (name);"
    "CREATE TEMP TABLE doubles AS SELECT t.id, same.id AS same FROM tests t"
    " JOIN tests same ON same.name = redact (t.name) AND same.id <> t.id;"
    "UPDATE failures SET test = same FROM doubles WHERE doubles.id = test;"
    "DELETE FROM tests WHERE id IN (SELECT id FROM doubles);"
    "DROP TABLE doubles;"
    "UPDATE bug_comments SET text = redact (text) WHERE text <> redact (text);"
    "UPDATE bugs SET summary = redact (summary), fields = json_set (fields, '$.summary', redact (summary))"
    " WHERE summary <> redact (summary);"
    "UPDATE clusters SET title = redact (title), signature = redact (signature), sample = redact (sample),"
    " test = redact (test), exemplar = redact (exemplar), mark_reason = redact (mark_reason);"
    "UPDATE subject_runs SET test = redact (test), text = redact (text), signature = redact (signature),"
    " signatures = redact_json (signatures), quote = redact (quote);"
    "UPDATE corrections SET test = redact (test), phrase = redact (phrase);"
    "UPDATE rule_hits SET signature = redact (signature), text = redact (text);"
    "UPDATE actions SET reason = redact (reason, 1), text = redact (text, 1), note = redact (note),"
    " edit = redact_json (edit, 1), facts = redact_json (facts);"
    "UPDATE audit SET reason = redact (reason, 1), details = redact_json (details, 1);";

typedef struct
{
  SecretState secrets;
  GString *redacted;
  gboolean is_changed;
  TextPack *pack; /* NULL while it is only looked through */
  gint64 next_line;
} Rewrite;

static gboolean
rewrite_chunk (const TextChunk *chunk, gpointer data)
{
  Rewrite *rewrite = data;
  GString *redacted = g_string_truncate (rewrite->redacted, 0);
  secrets_redact_append (&rewrite->secrets, chunk->text, chunk->length, redacted);
  rewrite->is_changed |=
      redacted->len != chunk->length || memcmp (redacted->str, chunk->text, chunk->length) != 0;
  if (rewrite->pack == NULL)
    return !rewrite->is_changed;

  if (chunk->first_line > rewrite->next_line)
    text_pack_skip_lines (rewrite->pack, chunk->first_line - rewrite->next_line);
  text_pack_write (rewrite->pack, redacted->str, redacted->len);
  rewrite->next_line = chunk->last_line + 1;
  return TRUE;
}

/* The file is stored and indexed anew, and keeps its id. One that is damaged must not stop the upgrade. */
static gboolean
redact_file (Store *store, RunId run, const TextFile *file, GError **error)
{
  g_autoptr (GString) redacted = g_string_new (NULL);
  Rewrite rewrite = { .redacted = redacted };
  if (!store_text_walk_file_chunks (store, file, rewrite_chunk, &rewrite, NULL) || !rewrite.is_changed)
    return TRUE;

  g_autoptr (TextPack) pack = text_pack_new (file->name, file->kind);
  rewrite = (Rewrite){ .redacted = redacted, .pack = pack, .next_line = 1 };
  return !store_text_walk_file_chunks (store, file, rewrite_chunk, &rewrite, NULL)
         || (store_text_add (store, run, pack, error)
             && db_run (store, error, "DELETE FROM text_files WHERE id = ?", DB_INT (file->id))
             && db_run (store, error,
                        "UPDATE text_files SET id = ? WHERE id = (SELECT max (id) FROM text_files)",
                        DB_INT (file->id)));
}

static gboolean
redact_run (Store *store, RunId id, GError **error)
{
  g_autoptr (Run) run = store_run_get (store, id, error);
  g_autoptr (GPtrArray) files = run ? store_text_files (store, id, error) : NULL;
  if (files == NULL)
    return FALSE;
  for (guint i = 0; i < files->len; i++)
    if (!redact_file (store, id, files->pdata[i], error))
      return FALSE;

  run_redact (run);
  if (!db_run (store, error,
               "UPDATE runs SET (url, repository, payload, from_payload, problems, variants) = (?2, ?3, "
               "?4, ?5, ?6, ?7)"
               " WHERE id = ?1 AND (url, repository, payload, from_payload, problems, variants) IS NOT "
               "(?2, ?3, ?4, ?5, ?6, ?7)",
               DB_INT (id), DB_TEXT (run->url), DB_TEXT (run->repository), DB_TEXT (run->payload),
               DB_TEXT (run->from_payload), DB_TEXT (run->problems), DB_TEXT (json_format (run->variants))))
    return FALSE;
  if (db_changes (store) == 0)
    return TRUE;
  return db_run (store, error, "DELETE FROM tallied_runs WHERE run = ?", DB_INT (id))
         && db_tally_run (store, run, error);
}

gboolean
migrations_redact (Store *store, GError **error)
{
  sqlite3_create_function (store->db, "redact", -1, SQLITE_UTF8, NULL, sql_redact, NULL, NULL);
  sqlite3_create_function (store->db, "redact_json", -1, SQLITE_UTF8, NULL, sql_redact_json, NULL, NULL);
  sqlite3_create_function (store->db, "redact_frame", 1, SQLITE_UTF8, NULL, sql_redact_frame, NULL, NULL);
  g_autoptr (GArray) runs = db_get_ints (store, error, "SELECT id FROM runs");
  if (runs == NULL || !db_script (store, columns, error))
    return FALSE;
  for (guint i = 0; i < runs->len; i++)
    if (!redact_run (store, g_array_index (runs, gint64, i), error))
      return FALSE;

  /* Foreign keys are not enforced during a migration. */
  return db_script (store,
                    "DELETE FROM text_bitmaps WHERE id NOT IN (SELECT id FROM text_groups);"
                    "DELETE FROM tally_jobs WHERE id NOT IN (SELECT job FROM tallies)",
                    error);
}
