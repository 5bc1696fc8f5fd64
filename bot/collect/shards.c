#include "bot/collect/shards.h"

#include "bot/collect/ingest.h"
#include "bot/ports/store_runs.h"
#include "bot/read/run_tests.h"

static RunPart *
part_named (GPtrArray *parts, const char *name, const Run *run)
{
  for (guint i = parts->len; i-- > 0;)
    if (g_str_equal (((RunPart *)parts->pdata[i])->name, name))
      return parts->pdata[i];

  RunPart *part = run_parts_add (parts, name);
  part->has_result = TRUE;
  part->result = run->result;
  json_merge (part->variants, run->variants);
  return part;
}

/* A run that a source or an older regbot stored has no parts, so they are made from what it holds. */
static gboolean
recover_parts (Store *store, const LogsConfig *config, const Run *run, GPtrArray *parts, GError **error)
{
  g_autoptr (GPtrArray) failures = store_run_failures (store, run->id, error);
  g_autoptr (GPtrArray) texts = failures ? store_text_files (store, run->id, error) : NULL;
  if (texts == NULL)
    return FALSE;
  for (guint i = 0; i < texts->len; i++)
    part_named (parts, ((TextFile *)texts->pdata[i])->name, run);

  g_autoptr (Run) unused = run_new ("", "", "");
  g_autoptr (RunTests) tests = run_tests_new (config, unused);
  for (guint i = 0; i < failures->len; i++)
    {
      const Failure *failure = failures->pdata[i];
      RunPart *part = part_named (parts, failure->file, run);
      run_tests_set_file (tests, part->name, part);
      run_tests_add (&(TestCase){ failure->suite, "", failure->test,
                                  failure->flake ? CASE_FLAKED : CASE_FAILED, failure->text,
                                  failure->duration, failure->informing },
                     tests);
    }

  g_auto (GStrv) problems = g_strsplit (run->problems ? run->problems : "", "\n", -1);
  for (char **problem = problems; *problem != NULL; problem++)
    {
      g_auto (GStrv) halves = g_strsplit (*problem, ": ", 2);
      if (g_strv_length (halves) < 2)
        continue;
      RunPart *part = part_named (parts, halves[0], run);
      part->partial = run->partial;
      run_part_add_problem (part, halves[1]);
    }
  if (parts->len == 0 && run->result != RUN_SUCCESS && !g_str_equal (run->source, INGEST_SOURCE))
    part_named (parts, "", run);
  return TRUE;
}

static gboolean
variants_differ (json_object *a, json_object *b)
{
  json_object_object_foreach (a, name, value)
    if (json_get (b, name) != NULL && !json_object_equal (value, json_get (b, name)))
      return TRUE;
  return FALSE;
}

/* Shards often give their files the same names. A report is the same file only if it has all the tests that
 * it had, and a log only if it does not come with the reports of another shard. */
static gboolean
is_same_file (const RunPart *earlier, const RunPart *later, gboolean is_new_shard)
{
  if (earlier->origin == NULL || earlier->checksum == later->checksum)
    return TRUE;
  if (!g_str_equal (earlier->origin, later->origin) || variants_differ (earlier->variants, later->variants))
    return FALSE;
  if (earlier->cases != NULL)
    return later->cases != NULL && run_tests_cover (later->cases, earlier->cases);
  return !is_new_shard;
}

/* Removes the reports, or the other files, that are among @added again. Returns whether there were any. */
static gboolean
remove_repeated (GPtrArray *earlier, GHashTable *added, gboolean reports, gboolean is_new_shard)
{
  guint before = earlier->len;
  for (guint i = earlier->len; i-- > 0;)
    {
      const RunPart *part = earlier->pdata[i];
      const RunPart *later = g_hash_table_lookup (added, part->name);
      if (later != NULL && (part->cases != NULL) == reports && is_same_file (part, later, is_new_shard))
        g_ptr_array_remove_index (earlier, i);
    }
  return earlier->len < before;
}

static gboolean
has_report (GPtrArray *parts)
{
  for (guint i = 0; i < parts->len; i++)
    if (((RunPart *)parts->pdata[i])->cases != NULL)
      return TRUE;
  return FALSE;
}

static void
choose_names (GPtrArray *kept, GPtrArray *added, GHashTable *added_by_name)
{
  g_autoptr (GHashTable) taken = g_hash_table_new (g_str_hash, g_str_equal);
  for (guint i = 0; i < kept->len; i++)
    g_hash_table_add (taken, ((RunPart *)kept->pdata[i])->stored_as);
  for (guint i = 0; i < added->len; i++)
    {
      RunPart *part = added->pdata[i];
      for (guint copy = 2; g_hash_table_contains (taken, part->stored_as)
                           || (copy > 2 && g_hash_table_contains (added_by_name, part->stored_as));
           copy++)
        {
          g_free (part->stored_as);
          part->stored_as = run_file_numbered_name (part->name, copy);
        }
      g_hash_table_add (taken, part->stored_as);
    }
}

GPtrArray *
shards_keep (Store *store, const LogsConfig *config, const Run *earlier, GPtrArray *added, GError **error)
{
  g_autoptr (GPtrArray) kept = store_run_parts (store, earlier->id, error);
  if (kept == NULL || (kept->len == 0 && !recover_parts (store, config, earlier, kept, error)))
    return NULL;

  g_autoptr (GHashTable) by_name = g_hash_table_new (g_str_hash, g_str_equal);
  for (guint i = 0; i < added->len; i++)
    g_hash_table_insert (by_name, ((RunPart *)added->pdata[i])->name, added->pdata[i]);
  gboolean is_new_shard = !remove_repeated (kept, by_name, TRUE, FALSE) && has_report (added);
  remove_repeated (kept, by_name, FALSE, is_new_shard);
  choose_names (kept, added, by_name);
  return g_steal_pointer (&kept);
}

RunResult
shards_worse (RunResult a, RunResult b)
{
  static const int weights[] = { [RUN_SUCCESS] = 0, [RUN_ABORTED] = 1, [RUN_ERROR] = 2, [RUN_FAILURE] = 3 };
  return weights[a] > weights[b] ? a : b;
}

gboolean
shards_result (GPtrArray *parts, Run *run)
{
  gboolean found = FALSE;
  for (guint i = 0; i < parts->len; i++)
    {
      const RunPart *part = parts->pdata[i];
      if (part->has_result)
        run->result = shards_worse (run->result, part->result);
      found |= part->has_result;
    }
  return found;
}

void
shards_variants (GPtrArray *parts, Run *run)
{
  g_autoptr (GHashTable) disputed = g_hash_table_new (g_str_hash, g_str_equal);
  for (guint i = 0; i < parts->len; i++)
    {
      json_object_object_foreach (((RunPart *)parts->pdata[i])->variants, name, value)
        {
          if (json_get (run->variants, name) != NULL
              && !json_object_equal (value, json_get (run->variants, name)))
            g_hash_table_add (disputed, name);
          if (g_hash_table_contains (disputed, name))
            json_object_object_del (run->variants, name);
          else
            json_put (run->variants, name, json_object_get (value));
        }
    }
}
