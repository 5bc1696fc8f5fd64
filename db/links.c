/* What others read of links and clusters. */
#include "bot/ports/store_links.h"

#include "bot/util/error.h"
#include "db/rows.h"
#include "db/subject_sql.h"

/* Parameters 1 to 5 of a statement that joins `runs r`. */
#define FILTER_SQL                                                                                           \
  " r.finished > ?1 AND (?2 = 0 OR r.finished <= ?2) AND (?3 IS NULL OR r.release = ?3)"                     \
  " AND (?4 IS NULL OR r.job = ?4 OR r.job GLOB ?4) "
#define FILTER_VALUES(filter)                                                                                \
  DB_INT ((filter)->since), DB_INT ((filter)->until), DB_TEXT ((filter)->release), DB_TEXT ((filter)->job),  \
      DB_INT ((filter)->limit > 0 ? (filter)->limit : -1)

#define LINK_COLUMNS                                                                                         \
  "l.run, l.bug, l.cluster, l.origin, l.confidence, l.symptom, l.rule, l.actor, l.failures, l.test, l.file," \
  " l.line, l.time, l.text, l.signature, l.signatures, l.quote, l.quoted_in, l.comment, l.runner_up,"        \
  " l.runner_up_confidence, l.basis"

static LinkOrigin
origin_from_name (const char *name)
{
  for (LinkOrigin origin = LINK_RULE; origin <= LINK_PERSON; origin++)
    if (g_str_equal (name, link_origin_name (origin)))
      return origin;
  return LINK_TEXT;
}

static GStrv
strings_from_json (const char *text)
{
  g_autoptr (json_object) array = json_parse (text, -1, NULL);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  JSON_FOREACH (item, array)
    if (item != NULL)
      g_strv_builder_add (builder, json_object_get_string (item));
  return g_strv_builder_end (builder);
}

static gpointer
read_link (Query *row)
{
  Link link = {
    .run = db_int (row, 0),
    .bug = db_int (row, 1),
    .cluster = g_strdup (db_text (row, 2)),
    .origin = origin_from_name (db_text (row, 3)),
    .confidence = db_real (row, 4),
    .symptom = db_int (row, 5),
    .rule = db_int (row, 6),
    .actor = g_strdup (db_text (row, 7)),
    .failures = db_int (row, 8),
    .test = g_strdup (db_text (row, 9)),
    .file = g_strdup (db_text (row, 10)),
    .line = db_int (row, 11),
    .time = db_int (row, 12),
    .text = g_strdup (db_text (row, 13)),
    .signature = g_strdup (db_text (row, 14)),
    .signatures = strings_from_json (db_text (row, 15)),
    .quote = g_strdup (db_text (row, 16)),
    .quoted_in = db_int (row, 17),
    .comment = db_int (row, 18),
    .runner_up = db_int (row, 19),
    .runner_up_confidence = db_real (row, 20),
    .basis = basis_from_name (db_text (row, 21)),
  };
  return g_memdup2 (&link, sizeof link);
}

GPtrArray *
store_subject_links (Store *store, Subject subject, const LinkFilter *filter, GError **error)
{
  g_autofree char *key = subject_key (subject);
  Query *query = db_query (store,
                           "SELECT " LINK_COLUMNS " FROM subject_runs l CROSS JOIN runs r ON r.id = l.run"
                           " WHERE l.subject = ?6 AND" FILTER_SQL "ORDER BY r.finished DESC, r.id LIMIT ?5",
                           FILTER_VALUES (filter), DB_TEXT (key));
  return db_collect (query, read_link, (GDestroyNotify)link_free, error);
}

GPtrArray *
store_run_links (Store *store, RunId run, GError **error)
{
  Query *query = db_query (
      store, "SELECT " LINK_COLUMNS " FROM subject_runs l WHERE l.run = ? ORDER BY l.cluster, l.bug",
      DB_INT (run));
  return db_collect (query, read_link, (GDestroyNotify)link_free, error);
}

gboolean
store_links_revision (Store *store, gint64 *out_revision, GError **error)
{
  return db_get_int (store, out_revision, error, "SELECT revision FROM link_revision");
}

static gpointer
read_tally (Query *row)
{
  SubjectTally tally = {
    .subject = { db_int (row, 0), g_strdup (db_text (row, 1)) },
    .runs = db_int (row, 2),
    .jobs = db_int (row, 3),
    .first_seen = db_int (row, 4),
    .last_seen = db_int (row, 5),
  };
  return g_memdup2 (&tally, sizeof tally);
}

static void
tally_free (gpointer data)
{
  SubjectTally *tally = data;
  g_free ((char *)tally->subject.cluster);
  g_free (tally);
}

GPtrArray *
store_subjects_changed (Store *store, gint64 revision, GError **error)
{
  Query *query = db_query (
      store, "SELECT bug, cluster, runs, 0, 0, 0 FROM subjects WHERE revision > ? ORDER BY cluster, bug",
      DB_INT (revision));
  return db_collect (query, read_tally, tally_free, error);
}

#define TALLY_COLUMNS "count (r.id), count (DISTINCT r.job), min (r.finished), max (r.finished)"

GPtrArray *
store_subjects_rank (Store *store, gboolean bugs, const LinkFilter *filter, GError **error)
{
  Query *query = db_query (
      store,
      "SELECT l.bug, iif (l.bug IS NULL, l.subject, NULL), " TALLY_COLUMNS
      " FROM runs r CROSS JOIN subject_runs l ON l.run = r.id WHERE (l.bug NOT NULL) = ?6 AND" FILTER_SQL
      "GROUP BY l.subject ORDER BY 3 DESC, 1, 2 LIMIT ?5",
      FILTER_VALUES (filter), DB_INT (bugs != FALSE));
  return db_collect (query, read_tally, tally_free, error);
}

GArray *
store_subject_overlaps (Store *store, Subject subject, gint64 until, GError **error)
{
  g_autofree char *key = subject_key (subject);
  g_autoptr (GArray) overlaps = g_array_new (FALSE, FALSE, sizeof (BugOverlap));
  g_autoptr (Query) query = db_query (
      store,
      "SELECT l.bug, count (*) FROM subject_runs s JOIN links l ON l.run = s.run"
      " JOIN runs r ON r.id = s.run WHERE s.subject = ?1 AND l.subject <> ?1 AND (?2 = 0 OR r.finished <= ?2)"
      " GROUP BY l.bug ORDER BY 2 DESC, 1",
      DB_TEXT (key), DB_INT (until));
  while (db_next (query))
    {
      BugOverlap overlap = { db_int (query, 0), db_int (query, 1) };
      g_array_append_val (overlaps, overlap);
    }
  return db_finish (query, error) ? g_steal_pointer (&overlaps) : NULL;
}

static gpointer
read_unusual_line (Query *row)
{
  UnusualLine line = {
    .run = db_int (row, 0),
    .file = g_strdup (db_text (row, 1)),
    .line = db_int (row, 2),
    .time = db_int (row, 3),
    .text = g_strdup (db_text (row, 4)),
    .normalised = g_strdup (db_text (row, 5)),
    .console = db_int (row, 6) != 0,
    .repeats = db_int (row, 7),
    .fault = db_int (row, 8) != 0,
    .bug = db_int (row, 9),
    .symptom = db_int (row, 10),
    .runs = db_int (row, 11),
    .examined = db_int (row, 12),
    .run_set = db_int (row, 13),
    .offset = db_int (row, 14),
    .own_share = db_real (row, 15),
  };
  return g_memdup2 (&line, sizeof line);
}

#define LINE_COLUMNS                                                                                         \
  "f.run, f.file, f.line, f.time, f.text, coalesce (nullif (y.headline, ''), f.text), f.console, f.repeats," \
  " y.root IS NOT NULL, f.bug, y.id"

GPtrArray *
store_run_unusual_lines (Store *store, RunId run, GError **error)
{
  Query *query = db_query (
      store,
      "SELECT " LINE_COLUMNS ", 0, 0, 0, -1, 0 FROM occurrences f JOIN symptoms y ON y.id = f.symptom"
      " WHERE f.run = ? AND NOT f.is_failure ORDER BY f.time = 0, f.time, f.file, f.line",
      DB_INT (run));
  return db_collect (query, read_unusual_line, (GDestroyNotify)unusual_line_free, error);
}

/* How many runs are examined, each with a bit of a run set; how many of a line's, to see whether it is the
 * subject's; and how many lines are given that too few runs print. */
#define SHARED_LINE_RUNS 30
#define LINE_OWNER_RUNS 100
#define RARER_LINES 40

/* The lines of the runs `r` in @runs that meet @wanted, with parameters 3 to 5 from COUNTED_VALUES. Lines
 * with one root cause count as one. Beside a lone max (), SQLite takes f.rowid from that row. */
#define COUNTED_LINES(runs, wanted, own_share)                                                               \
  "WITH latest AS MATERIALIZED (SELECT *, 1 << row_number () OVER () AS bit FROM"                            \
  "    (SELECT r.id, r.started, r.finished FROM " runs " ORDER BY r.finished DESC LIMIT ?3)),"               \
  "  counted AS (SELECT f.rowid AS occurrence, max (latest.finished), count (DISTINCT bit) AS runs,"         \
  "      count (DISTINCT bit) >= ?4 * (SELECT count (*) FROM latest) AS common, sum (DISTINCT bit) AS bits," \
  "      avg (CASE WHEN latest.started > 0 AND f.time >= latest.started THEN f.time - latest.started END)"   \
  "        AS offset"                                                                                        \
  "    FROM latest CROSS JOIN occurrences f ON f.run = latest.id JOIN symptoms y ON y.id = f.symptom"        \
  "    WHERE NOT f.is_failure AND " wanted " GROUP BY coalesce (y.root, y.id)),"                             \
  "  kept AS MATERIALIZED (SELECT * FROM counted WHERE common UNION ALL"                                     \
  "    SELECT * FROM (SELECT * FROM counted WHERE NOT common ORDER BY runs DESC, offset LIMIT ?5))"          \
  " SELECT " LINE_COLUMNS                                                                                    \
  ", kept.runs, (SELECT count (*) FROM latest), bits, coalesce (offset, -1), " own_share                     \
  " FROM kept CROSS JOIN occurrences f ON f.rowid = kept.occurrence JOIN symptoms y ON y.id = f.symptom"
#define COUNTED_VALUES(share) DB_INT (SHARED_LINE_RUNS), DB_REAL (share), DB_INT (RARER_LINES)
#define COMMONEST_FIRST " ORDER BY kept.runs DESC, f.file, f.line"

#define RUNS_WITH_LOGS                                                                                       \
  "subject_runs s JOIN runs r ON r.id = s.run WHERE s.subject = ?1"                                          \
  " AND r.has_logs AND (?2 = 0 OR r.finished <= ?2)"
#define OWN_SHARE                                                                                            \
  "(SELECT avg (EXISTS (SELECT 1 FROM subject_runs s WHERE s.subject = ?1 AND s.run = other.run))"           \
  "   FROM (SELECT o.run FROM occurrences o CROSS JOIN runs r ON r.id = o.run WHERE o.symptom = f.symptom"   \
  "     AND (?2 = 0 OR r.finished <= ?2) ORDER BY o.run DESC LIMIT ?6) other)"

GPtrArray *
store_subject_lines (Store *store, Subject subject, gint64 until, double share, GError **error)
{
  g_autofree char *key = subject_key (subject);
  Query *query = db_query (store, COUNTED_LINES (RUNS_WITH_LOGS, "TRUE", OWN_SHARE) COMMONEST_FIRST,
                           DB_TEXT (key), DB_INT (until), COUNTED_VALUES (share), DB_INT (LINE_OWNER_RUNS));
  GPtrArray *lines = db_collect (query, read_unusual_line, (GDestroyNotify)unusual_line_free, error);
  for (guint i = lines != NULL ? lines->len : 0; i-- > 0;)
    if (!unusual_line_is_own (lines->pdata[i]))
      g_ptr_array_remove_index (lines, i);
  return lines;
}

/* Only where passing runs showed what is usual. */
#define RUNS_ALONE                                                                                           \
  "subject_runs l CROSS JOIN runs r ON r.id = l.run WHERE l.subject = ?1"                                    \
  " AND NOT EXISTS (SELECT 1 FROM subject_runs WHERE run = l.run AND subject <> ?1)"                         \
  " AND EXISTS (SELECT 1 FROM runs WHERE job = r.job AND result = 'success' AND has_logs)"

GPtrArray *
store_cluster_fault_lines (Store *store, const char *cluster, double share, GError **error)
{
  Query *query = db_query (
      store, COUNTED_LINES (RUNS_ALONE, "NOT f.console AND y.root IS NOT NULL", "0") COMMONEST_FIRST,
      DB_TEXT (cluster), DB_INT (0), COUNTED_VALUES (share));
  return db_collect (query, read_unusual_line, (GDestroyNotify)unusual_line_free, error);
}

#define CLUSTER_COLUMNS "c.id, " CLUSTER_DESCRIPTION ", "

GPtrArray *
store_clusters_list (Store *store, const LinkFilter *filter, GError **error)
{
  Query *query = db_query (
      store,
      "SELECT " CLUSTER_COLUMNS TALLY_COLUMNS " FROM runs r"
      " CROSS JOIN subject_runs l ON l.run = r.id CROSS JOIN clusters c ON c.id = l.subject WHERE" FILTER_SQL
      "GROUP BY c.id ORDER BY 9 DESC, 12 DESC, 1 LIMIT ?5",
      FILTER_VALUES (filter));
  return db_collect (query, db_read_cluster, (GDestroyNotify)cluster_free, error);
}

Cluster *
store_cluster_get (Store *store, const char *id, gint64 until, GError **error)
{
  Query *query =
      db_query (store,
                "SELECT " CLUSTER_COLUMNS TALLY_COLUMNS " FROM clusters c"
                " LEFT JOIN subject_runs l ON l.subject = c.id"
                " LEFT JOIN runs r ON r.id = l.run AND (?2 = 0 OR r.finished <= ?2)"
                " WHERE c.id = (SELECT coalesce (merged_into, id) FROM clusters WHERE id = lower (?1))"
                " GROUP BY c.id",
                DB_TEXT (id), DB_INT (until));
  g_autoptr (GPtrArray) found = db_collect (query, db_read_cluster, (GDestroyNotify)cluster_free, error);
  if (found == NULL)
    return NULL;
  if (found->len == 0)
    return fail_null_with (error, ERROR_NOT_FOUND, "there is no cluster \"%s\"; `regbot clusters` lists them",
                           id);
  return g_ptr_array_steal_index (found, 0);
}

#define NOT_LINKED_SQL "NOT EXISTS (SELECT 1 FROM occurrences WHERE symptom = c.symptom AND bug IS NOT NULL)"

GArray *
store_cluster_near_misses (Store *store, const char *id, GError **error)
{
  g_autoptr (GArray) misses = g_array_new (FALSE, FALSE, sizeof (NearMiss));
  g_autoptr (Query) query = db_query (
      store,
      "WITH latest AS MATERIALIZED"
      "    (SELECT run FROM subject_runs WHERE subject = ?1 ORDER BY run DESC LIMIT ?2),"
      "  near AS (SELECT c.bug, max (c.confidence) AS confidence, FALSE AS by_line, 0 AS runs FROM "
      "candidates c"
      "    WHERE c.symptom IN (SELECT symptom FROM subject_runs WHERE subject = ?1) AND " NOT_LINKED_SQL
      "    GROUP BY c.bug"
      "    UNION ALL SELECT c.bug, max (c.confidence), TRUE, count (DISTINCT f.run)"
      "    FROM latest CROSS JOIN occurrences f ON f.run = latest.run"
      "    CROSS JOIN candidates c ON c.symptom = f.symptom WHERE NOT f.is_failure AND " NOT_LINKED_SQL
      "    GROUP BY c.bug)"
      " SELECT bug, confidence, by_line, runs, (SELECT count (*) FROM latest) FROM near"
      " WHERE bug NOT IN (SELECT v.bug FROM corrections v JOIN clusters k ON k.id = v.cluster"
      "   WHERE NOT v.linked AND coalesce (k.merged_into, k.id) = ?1)"
      " ORDER BY 2 DESC, 1",
      DB_TEXT (id), DB_INT (SHARED_LINE_RUNS));
  while (db_next (query))
    {
      NearMiss miss = { db_int (query, 0), db_real (query, 1) };
      Count printing = { .matched = db_int (query, 3), .runs = db_int (query, 4) };
      near_misses_offer (misses, miss, db_int (query, 2) ? &printing : NULL);
    }
  return db_finish (query, error) ? g_steal_pointer (&misses) : NULL;
}
