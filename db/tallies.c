/* Reads a release's tallies, as they stood at a given time. */
#include "bot/model/payload.h"
#include "bot/ports/store_measures.h"
#include "bot/ports/store_settle.h"
#include "bot/util/clock.h"
#include "db/connection.h"
#include "db/db.h"
#include "db/tally_run.h"

gboolean
store_measure_revision (Store *store, gint64 *out_revision, GError **error)
{
  return db_get_int (store, out_revision, error, "SELECT revision FROM measure_revision");
}

GStrv
store_tallied_releases (Store *store, GError **error)
{
  g_autoptr (GStrvBuilder) releases = g_strv_builder_new ();
  g_autoptr (Query) query = db_query (store, "SELECT DISTINCT release FROM tally_jobs j"
                                             " WHERE EXISTS (SELECT 1 FROM tallies WHERE job = j.id)");
  while (db_next (query))
    g_strv_builder_add (releases, db_text (query, 0));
  return db_finish (query, error) ? g_strv_builder_end (releases) : NULL;
}

typedef struct
{
  Store *store;
  const char *release;
  gint64 now;
  Tallies *tallies;
  GHashTable *jobs;  /* tally_jobs.id to index */
  GHashTable *steps; /* name to index */
} Loader;

/* A job has many tallies, so its name and variants are read apart from them. */
static gboolean
find_job (Loader *loader, gint64 id, int *out_index, GError **error)
{
  gpointer index = NULL;
  if (g_hash_table_lookup_extended (loader->jobs, GSIZE_TO_POINTER (id), NULL, &index))
    {
      *out_index = GPOINTER_TO_INT (index);
      return TRUE;
    }
  g_autoptr (Query) job =
      db_query (loader->store, "SELECT job, variants FROM tally_jobs WHERE id = ?", DB_INT (id));
  if (db_next (job))
    {
      g_autoptr (json_object) variants = json_parse (db_text (job, 1), -1, NULL);
      *out_index = tallies_add_job (loader->tallies, db_text (job, 0), variants);
      g_hash_table_insert (loader->jobs, GSIZE_TO_POINTER (id), GINT_TO_POINTER (*out_index));
    }
  return db_finish (job, error);
}

/* A step's time is at first that of its earliest run, which orders payloads that no source describes. */
static int
find_step (Loader *loader, const char *name, const char *stream, gint64 time)
{
  gpointer index = NULL;
  if (g_hash_table_lookup_extended (loader->steps, name, NULL, &index))
    {
      Step *step = loader->tallies->steps->pdata[GPOINTER_TO_INT (index)];
      step->time = MIN (step->time, time);
      return GPOINTER_TO_INT (index);
    }
  int added = tallies_add_step (loader->tallies, name, stream, time);
  g_hash_table_insert (loader->steps, tallies_step (loader->tallies, added)->name, GINT_TO_POINTER (added));
  return added;
}

static int
find_day (Loader *loader, gint64 day)
{
  g_autofree char *date = time_format (day * DAY);
  *strchr (date, 'T') = '\0';
  return find_step (loader, date, NULL, day * DAY);
}

gboolean
db_first_unmatched_run (Store *store, gint64 now, RunId *out_run, GError **error)
{
  RunId read = 0;
  if (!store_number_get (store, TRIAGE_READ_CURSOR, &read, error))
    return FALSE;
  return db_get_int (store, out_run, error,
                     "SELECT min (id) FROM ("
                     "  SELECT run AS id FROM tallied_runs WHERE run > ?1 AND failed AND finished <= ?2"
                     "  UNION ALL SELECT run FROM unsettled_runs u WHERE EXISTS (SELECT 1 FROM occurrences "
                     "WHERE run = u.run)"
                     "   AND NOT EXISTS (SELECT 1 FROM subject_runs WHERE run = u.run)"
                     "  UNION ALL SELECT coalesce (max (id), 0) + 1 FROM runs)",
                     DB_INT (read), DB_INT (now));
}

static gboolean
load_cells (Loader *loader, GError **error)
{
  RunId unmatched = 0;
  if (!db_first_unmatched_run (loader->store, loader->now, &unmatched, error))
    return FALSE;

  g_autoptr (Query) query = db_query (
      loader->store,
      "WITH later AS MATERIALIZED ("
      "  SELECT tally, count (*) AS runs, sum (blind) AS blind, sum (passed) AS passed,"
      "    sum (passed * seconds) AS passed_seconds FROM tallied_runs"
      "  WHERE run IN (SELECT id FROM runs WHERE finished > ?2 UNION SELECT id FROM runs WHERE id >= ?3)"
      "  GROUP BY tally)"
      " SELECT t.id, j.id, payload, from_payload, day, first_started,"
      "  t.runs - coalesce (l.runs, 0), t.blind - coalesce (l.blind, 0), t.passed - coalesce (l.passed, 0),"
      "  t.passed_seconds - coalesce (l.passed_seconds, 0)"
      " FROM tally_jobs j JOIN tallies t ON t.job = j.id LEFT JOIN later l ON l.tally = t.id"
      " WHERE j.release = ?1 AND t.runs > coalesce (l.runs, 0) ORDER BY t.id",
      DB_TEXT (loader->release), DB_INT (loader->now), DB_INT (unmatched));
  while (db_next (query))
    {
      const char *payload = db_text (query, 2), *from = db_text (query, 3);
      Cell cell = {
        .id = db_int (query, 0),
        .step = *payload ? find_step (loader, payload, "", db_int (query, 5))
                         : find_day (loader, db_int (query, 4)),
        .from = *from ? tallies_keep_text (loader->tallies, from) : NULL,
        .runs = (int)db_int (query, 6),
        .blind = (int)db_int (query, 7),
        .passed = (int)db_int (query, 8),
        .passed_seconds = db_int (query, 9),
      };
      if (!find_job (loader, db_int (query, 1), &cell.job, error))
        return FALSE;
      g_array_append_val (loader->tallies->cells, cell);
    }
  return db_finish (query, error);
}

/* Gives a payload's step the stream and time that its source, or else its name, tells. */
static gboolean
date_step (Store *store, Step *step, GError **error)
{
  g_autoptr (Query) query =
      db_query (store, "SELECT stream, created FROM payloads WHERE name = ?", DB_TEXT (step->name));
  g_autoptr (Payload) named = db_next (query) ? NULL : payload_new (step->name, "");
  gint64 created = named != NULL ? named->created : db_int (query, 1);
  g_free (step->stream);
  step->stream = g_strdup (named != NULL ? named->stream : db_text (query, 0));
  if (created > 0)
    step->time = created;
  return db_finish (query, error);
}

/* The first bad payload may be one that no job ran on. */
static gboolean
add_untested_payloads (Loader *loader, const char *stream, gint64 since, GError **error)
{
  g_autoptr (Query) query = db_query (
      loader->store,
      "SELECT name, created FROM payloads WHERE release = ? AND stream = ? AND created > ? AND created <= ?",
      DB_TEXT (loader->release), DB_TEXT (stream), DB_INT (since), DB_INT (loader->now));
  while (db_next (query))
    find_step (loader, db_text (query, 0), stream, db_int (query, 1));
  return db_finish (query, error);
}

static gboolean
place_steps (Loader *loader, GError **error)
{
  GPtrArray *steps = loader->tallies->steps;
  for (guint i = 0; i < steps->len; i++)
    if (tallies_step (loader->tallies, i)->stream != NULL
        && !date_step (loader->store, steps->pdata[i], error))
      return FALSE;

  g_autoptr (GHashTable) firsts = g_hash_table_new (g_str_hash, g_str_equal);
  for (guint i = 0; i < steps->len; i++)
    {
      Step *step = steps->pdata[i];
      const Step *first = step->stream != NULL ? g_hash_table_lookup (firsts, step->stream) : step;
      if (first == NULL || step->time < first->time)
        g_hash_table_insert (firsts, step->stream, step);
    }
  g_autoptr (GList) starts = g_hash_table_get_values (firsts);
  for (GList *start = starts; start != NULL; start = start->next)
    if (!add_untested_payloads (loader, ((Step *)start->data)->stream, ((Step *)start->data)->time, error))
      return FALSE;

  tallies_sort_steps (loader->tallies);
  return TRUE;
}

Tallies *
store_tallies (Store *store, const char *release, gint64 now, GError **error)
{
  g_autoptr (Tallies) tallies = tallies_new ();
  g_autoptr (GHashTable) jobs = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) steps = g_hash_table_new (g_str_hash, g_str_equal);
  Loader loader = { store, release, now, tallies, jobs, steps };
  return load_cells (&loader, error) && place_steps (&loader, error) ? g_steal_pointer (&tallies) : NULL;
}

#define DAY_FILTER                                                                                           \
  " WHERE r.finished > ?2 AND r.finished <= ?3 AND (?4 IS NULL OR r.job = ?4 OR r.job GLOB ?4)"              \
  " AND (?5 IS NULL OR r.release = ?5)"

gboolean
store_day_tallies (Store *store, const DayFilter *filter, void (*visit) (const DayTally *, gpointer),
                   gpointer data, GError **error)
{
  g_autoptr (Query) query = db_query (
      store,
      "SELECT r.release, r.job, NULL, (r.finished - 1 - ?1) / 86400 AS day, sum (failed), count "
      "(*),"
      "  sum (blind), 0"
      " FROM runs r CROSS JOIN tallied_runs t ON t.run = r.id" DAY_FILTER " GROUP BY r.release, r.job, day"
      " UNION ALL"
      " SELECT r.release, r.job, (SELECT name FROM tests WHERE id = f.test), (r.finished - 1 - ?1) / 86400 "
      "AS day,"
      "  count (DISTINCT r.id), 0, 0, f.test"
      " FROM runs r CROSS JOIN tallied_runs t ON t.run = r.id CROSS JOIN failures f ON f.run = "
      "r.id" DAY_FILTER " AND NOT blind AND NOT flake AND NOT wrapper GROUP BY f.test, r.release, r.job, day",
      DB_INT (filter->origin), DB_INT (filter->since), DB_INT (filter->until), DB_TEXT (filter->job),
      DB_TEXT (filter->release));
  while (db_next (query))
    visit (&(DayTally){ db_text (query, 0), db_text (query, 1), db_text (query, 2), (int)db_int (query, 3),
                        (int)db_int (query, 4), (int)db_int (query, 5), (int)db_int (query, 6),
                        db_int (query, 7) },
           data);
  return db_finish (query, error);
}
