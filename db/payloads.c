#include "bot/ports/store_payloads.h"

#include "bot/ports/store_changes.h"
#include "bot/util/error.h"
#include "db/db.h"

#define SELECT_PAYLOAD                                                                                       \
  "SELECT name, source, stream, release, created, phase, promoted_from, url, complete, compared_with FROM "  \
  "payloads "

static Payload *
payload_from_row (Query *row)
{
  Payload *payload = g_new (Payload, 1);
  *payload = (Payload){ .name = g_strdup (db_text (row, 0)),
                        .source = g_strdup (db_text (row, 1)),
                        .stream = g_strdup (db_text (row, 2)),
                        .release = g_strdup (db_text (row, 3)),
                        .created = db_int (row, 4),
                        .phase = g_strdup (db_text (row, 5)),
                        .promoted_from = g_strdup (db_text (row, 6)),
                        .url = g_strdup (db_text (row, 7)),
                        .complete = db_int (row, 8),
                        .compared_with = g_strdup (db_text (row, 9)) };
  return payload;
}

static GPtrArray *
payloads_from_rows (Query *query, GError **error)
{
  g_autoptr (GPtrArray) payloads = g_ptr_array_new_with_free_func ((GDestroyNotify)payload_free);
  while (db_next (query))
    g_ptr_array_add (payloads, payload_from_row (query));
  return db_finish (query, error) ? g_steal_pointer (&payloads) : NULL;
}

static int
compare_payloads (gconstpointer a, gconstpointer b)
{
  return payload_compare (*(Payload *const *)a, *(Payload *const *)b);
}

GPtrArray *
store_payloads_list (Store *store, const char *release, gint64 now, GError **error)
{
  g_autoptr (Query) query =
      db_query (store, SELECT_PAYLOAD "WHERE (?1 IS NULL OR release = ?1) AND created <= ?2 ORDER BY rowid",
                DB_TEXT (release), DB_INT (now));
  GPtrArray *payloads = payloads_from_rows (query, error);
  if (payloads != NULL)
    g_ptr_array_sort (payloads, compare_payloads);
  return payloads;
}

Payload *
store_payload_get (Store *store, const char *name, gint64 now, GError **error)
{
  g_autoptr (Query) query = db_query (
      store, SELECT_PAYLOAD "WHERE name BETWEEN ?1 AND ?1 || ?2 AND created <= ?3 ORDER BY name LIMIT 2",
      DB_TEXT (name), DB_TEXT (commit_id_is_valid (name) ? "g" : ""), DB_INT (now));
  g_autoptr (GPtrArray) found = payloads_from_rows (query, error);
  if (found == NULL)
    return NULL;
  if (found->len == 0)
    return fail_null_with (error, ERROR_NOT_FOUND, "there is no payload '%s'; `regbot payloads` lists them",
                           name);
  if (found->len > 1 && !g_str_equal (((Payload *)found->pdata[0])->name, name))
    return fail_null_with (error, ERROR_USAGE, "several tested commits start with %s", name);
  return g_ptr_array_steal_index (found, 0);
}

GPtrArray *
store_payload_images (Store *store, const char *name, GError **error)
{
  g_autoptr (GPtrArray) images = g_ptr_array_new_with_free_func ((GDestroyNotify)image_free);
  g_autoptr (Query) query = db_query (
      store,
      "SELECT name, repository, commit_id FROM payload_images WHERE payload = ? ORDER BY +repository, name",
      DB_TEXT (name));
  while (db_next (query))
    g_ptr_array_add (images, image_new (db_text (query, 0), db_text (query, 1), db_text (query, 2)));
  return db_finish (query, error) ? g_steal_pointer (&images) : NULL;
}

static gboolean
put_row (Store *store, const Payload *payload, const Payload *base, GError **error)
{
  return db_run (
      store, error,
      "INSERT INTO payloads (name, source, stream, release, created, phase, promoted_from, url, complete,"
      "  changelog_from) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) "
      "ON CONFLICT DO UPDATE SET created = iif (excluded.created, excluded.created, created),"
      "  phase = coalesce (excluded.phase, phase), url = coalesce (excluded.url, url),"
      "  promoted_from = coalesce (excluded.promoted_from, promoted_from),"
      "  complete = complete OR excluded.complete,"
      "  changelog_from = coalesce (excluded.changelog_from, changelog_from)",
      DB_TEXT (payload->name), DB_TEXT (payload->source), DB_TEXT (payload->stream),
      DB_TEXT (payload->release), DB_INT (payload->created), DB_TEXT (payload->phase),
      DB_TEXT (payload->promoted_from), DB_TEXT (payload->url), DB_INT (payload->complete),
      DB_TEXT (base != NULL ? base->name : NULL));
}

/* A complete list replaces whatever was known, and a changelog's adds only to an incomplete one. */
static gboolean
put_images (Store *store, const Payload *payload, const GPtrArray *images, GError **error)
{
  if (payload->complete
      && !db_run (store, error, "DELETE FROM payload_images WHERE payload = ?", DB_TEXT (payload->name)))
    return FALSE;

  for (guint i = 0; i < images->len; i++)
    {
      const Image *image = images->pdata[i];
      if (!db_run (store, error,
                   "INSERT OR REPLACE INTO payload_images SELECT name, ?2, ?3, ?4 FROM payloads "
                   "WHERE name = ?1 AND (?5 OR NOT complete)",
                   DB_TEXT (payload->name), DB_TEXT (image->name), DB_TEXT (image->repository),
                   DB_TEXT (image->commit), DB_INT (payload->complete))
          || !db_run (store, error, "INSERT OR IGNORE INTO repositories (url) VALUES (?)",
                      DB_TEXT (image->repository)))
        return FALSE;
    }
  return payload->source == NULL
         || db_run (store, error,
                    "UPDATE payloads SET compared_with = NULL WHERE ?1 IN (name, compared_with)",
                    DB_TEXT (payload->name));
}

GArray *
store_payload_checks (Store *store, const char *name, GError **error)
{
  g_autoptr (GArray) checks = payload_checks_new ();
  g_autoptr (Query) row = db_query (
      store, "SELECT name, state, url, retries, blocking FROM payload_checks WHERE payload = ? ORDER BY name",
      DB_TEXT (name));
  while (db_next (row))
    {
      PayloadCheck check = { g_strdup (db_text (row, 0)), g_strdup (db_text (row, 1)),
                             g_strdup (db_text (row, 2)), (int)db_int (row, 3), db_int (row, 4) != 0 };
      g_array_append_val (checks, check);
    }
  return db_finish (row, error) ? g_steal_pointer (&checks) : NULL;
}

static gboolean
put_checks (Store *store, const Payload *payload, GArray *checks, GError **error)
{
  for (guint i = 0; i < checks->len; i++)
    {
      const PayloadCheck *check = &g_array_index (checks, PayloadCheck, i);
      if (!db_run (store, error, "REPLACE INTO payload_checks VALUES (?, ?, ?, ?, ?, ?)",
                   DB_TEXT (payload->name), DB_TEXT (check->name), DB_TEXT (check->state),
                   DB_TEXT (check->url), DB_INT (check->retries), DB_INT (check->blocking)))
        return FALSE;
    }
  return TRUE;
}

gboolean
store_payload_put (Store *store, const PayloadRecord *record, GError **error)
{
  g_autoptr (Transaction) transaction = store_begin (store, error);
  if (transaction == NULL || !put_row (store, record->payload, record->base, error)
      || !put_images (store, record->payload, record->images, error)
      || !put_checks (store, record->payload, record->checks, error))
    return FALSE;
  if (record->base != NULL
      && !(put_row (store, record->base, NULL, error)
           && put_images (store, record->base, record->base_images, error)))
    return FALSE;

  for (guint i = 0; i < record->changes->len; i++)
    if (!store_change_put (store, record->changes->pdata[i], record->payload->name, error))
      return FALSE;
  return store_commit (transaction, error);
}

static gboolean
share_images (Store *store, const char *from, const char *to, GError **error)
{
  return db_run (store, error,
                 "INSERT OR IGNORE INTO payload_images SELECT ?2, name, repository, commit_id FROM "
                 "payload_images "
                 "WHERE payload = ?1 AND NOT (SELECT complete FROM payloads WHERE name = ?2)",
                 DB_TEXT (from), DB_TEXT (to))
         && (db_changes (store) == 0
             || db_run (store, error,
                        "UPDATE payloads SET compared_with = NULL WHERE ?1 IN (name, compared_with)",
                        DB_TEXT (to)));
}

/* An image that a changelog leaves out is the same at both its ends. Changelogs form trees, so passing images
 * up to the roots and then down again tells every payload all that is known. */
gboolean
store_payloads_infer_images (Store *store, GError **error)
{
  g_autoptr (json_object) edges =
      db_rows (store, error,
               "SELECT p.name, b.name AS base FROM payloads p JOIN payloads b ON b.name = p.changelog_from "
               "WHERE NOT (p.complete AND b.complete) ORDER BY p.created DESC");
  if (edges == NULL)
    return FALSE;

  JSON_FOREACH (edge, edges)
    if (!share_images (store, json_get_string (edge, "name"), json_get_string (edge, "base"), error))
      return FALSE;
  for (gsize i = json_length (edges); i-- > 0;)
    if (!share_images (store, json_get_string (json_at (edges, i), "base"),
                       json_get_string (json_at (edges, i), "name"), error))
      return FALSE;
  return TRUE;
}

json_object *
store_payload_stamps (Store *store, const char *source, GError **error)
{
  g_autoptr (json_object) stamps = json_object_new_object ();
  g_autoptr (Query) query =
      db_query (store, "SELECT name, stamp FROM payload_documents WHERE source = ?", DB_TEXT (source));
  while (db_next (query))
    json_put_string (stamps, db_text (query, 0), db_text (query, 1));
  return db_finish (query, error) ? g_steal_pointer (&stamps) : NULL;
}

gboolean
store_payload_stamp_set (Store *store, const char *source, const char *name, const char *stamp,
                         GError **error)
{
  return db_run (store, error, "REPLACE INTO payload_documents VALUES (?, ?, ?)", DB_TEXT (source),
                 DB_TEXT (name), DB_TEXT (stamp));
}

gboolean
store_payload_set_compared (Store *store, const char *name, const char *previous, GError **error)
{
  return db_run (store, error, "UPDATE payloads SET compared_with = ? WHERE name = ?", DB_TEXT (previous),
                 DB_TEXT (name));
}

json_object *
store_repository_shipments (Store *store, const char *repository, GError **error)
{
  return db_rows (store, error,
                  "SELECT DISTINCT commit_id AS \"commit\", payload FROM payload_images WHERE repository = ?",
                  DB_TEXT (repository));
}

json_object *
store_repositories (Store *store, GError **error)
{
  return db_rows (store, error, "SELECT url, component FROM repositories");
}

gboolean
store_repository_set_component (Store *store, const char *url, const char *component, GError **error)
{
  return db_run (store, error, "UPDATE repositories SET component = ? WHERE url = ?", DB_TEXT (component),
                 DB_TEXT (url));
}

json_object *
store_tested_commits (Store *store, gint64 after, gint64 *out_last, GError **error)
{
  if (!db_get_int (store, out_last, error, "SELECT max (id) FROM runs"))
    return NULL;
  return db_rows (
      store, error,
      "SELECT payload AS \"commit\", repository, release, min (iif (started, started, finished)) AS started "
      "FROM runs NOT INDEXED WHERE id > ? AND repository IS NOT NULL AND kind != 'presubmit'"
      "  AND payload NOT IN (SELECT name FROM payloads) GROUP BY payload ORDER BY repository, 4",
      DB_INT (after));
}

gboolean
store_payloads_revision (Store *store, gint64 *out_revision, GError **error)
{
  return db_get_int (store, out_revision, error, "SELECT revision FROM payloads_revision");
}

json_object *
store_payload_run_counts (Store *store, const char *payload, gint64 now, GError **error)
{
  return db_rows (store, error,
                  "SELECT count (*) AS runs, count (*) FILTER (WHERE failed) AS failed FROM runs "
                  "CROSS JOIN tallied_runs t ON run = id WHERE payload = ? AND t.finished <= ?",
                  DB_TEXT (payload), DB_INT (now));
}

json_object *
store_named_payloads (Store *store, gint64 now, int limit, GError **error)
{
  return db_rows (
      store, error,
      "SELECT payload AS name, count (*) AS runs, count (*) FILTER (WHERE failed) AS failed FROM runs "
      "CROSS JOIN tallied_runs t ON run = id WHERE payload > '' AND t.finished <= ? "
      "GROUP BY payload ORDER BY min (t.finished) DESC, payload DESC LIMIT ?",
      DB_INT (now), DB_INT (limit));
}
