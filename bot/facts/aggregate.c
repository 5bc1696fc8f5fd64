#include "bot/facts/aggregate.h"

#include "bot/ports/store_text.h"

/* A shorter id could be any number in a log. */
#define DISTINCT_ID_LENGTH 12

typedef struct
{
  const GPtrArray *runs;
  gboolean *named; /* by run */
} ChildSearch;

static gboolean
names_run (const char *text, const Run *run)
{
  g_autofree char *path = g_strconcat (run->job, "/", run->build, NULL);
  const char *sought = strlen (run->build) >= DISTINCT_ID_LENGTH ? run->build : path;
  for (const char *at = strstr (text, sought); at != NULL; at = strstr (at + 1, sought))
    if (!g_ascii_isalnum (at[strlen (sought)]) && (at == text || !g_ascii_isalnum (at[-1])))
      return TRUE;
  return FALSE;
}

static gboolean
note_named (const TextChunk *chunk, gpointer data)
{
  ChildSearch *search = data;
  g_autofree char *text = g_strndup (chunk->text, chunk->length);
  for (guint i = 0; i < search->runs->len; i++)
    search->named[i] = search->named[i] || names_run (text, search->runs->pdata[i]);
  return TRUE;
}

static gboolean
is_cell_of (const Run *run, const Run *matrix)
{
  return g_str_equal (run->build, matrix->build) && g_str_has_prefix (run->job, matrix->job)
         && run->job[strlen (matrix->job)] == '/';
}

GPtrArray *
aggregate_children (Bot *bot, const Run *aggregate, const GPtrArray *runs, GError **error)
{
  g_autofree gboolean *named = g_new0 (gboolean, runs->len + 1);
  if (!store_text_walk_chunks (bot->store, aggregate->id, TEXT_FAILURE | TEXT_LOG, NULL, note_named,
                               &(ChildSearch){ runs, named }, error))
    return NULL;

  GPtrArray *children = g_ptr_array_new ();
  for (guint i = 0; i < runs->len; i++)
    {
      Run *run = runs->pdata[i];
      if (run->kind != RUN_AGGREGATE && (named[i] || is_cell_of (run, aggregate)))
        g_ptr_array_add (children, run);
    }
  return children;
}

static gboolean
run_has_word (const Run *run, const char *word)
{
  json_object_object_foreach (run->variants, variant, value)
    if (variant != NULL && g_strcmp0 (json_object_get_string (value), word) == 0)
      return TRUE;
  g_auto (GStrv) words = g_strsplit (run->job, "-", -1);
  return g_strv_contains ((const char *const *)words, word);
}

/* The word that marks an aggregate is not its children's. */
static gboolean
run_fits_name (const Config *config, const Run *run, const char *name)
{
  g_autofree char *marks = g_strjoinv ("-", config->logs.aggregates);
  g_auto (GStrv) mark_words = g_strsplit_set (marks, "-*", -1);
  g_auto (GStrv) words = g_strsplit (name, "-", -1);
  for (GStrv word = words; *word != NULL; word++)
    if (!g_strv_contains ((const char *const *)mark_words, *word) && !run_has_word (run, *word))
      return FALSE;
  return TRUE;
}

static gboolean
is_candidate (const Config *config, const Run *run, const char *name, char *const *rivals)
{
  if (run->kind == RUN_AGGREGATE || !run_fits_name (config, run, name))
    return FALSE;
  for (; *rivals != NULL; rivals++)
    if (strlen (*rivals) > strlen (name) && run_fits_name (config, run, *rivals))
      return FALSE;
  return TRUE;
}

static GPtrArray *
runs_of_job (const GPtrArray *runs, const char *job)
{
  GPtrArray *own = g_ptr_array_new ();
  for (guint i = 0; i < runs->len; i++)
    if (g_strcmp0 (((Run *)runs->pdata[i])->job, job) == 0)
      g_ptr_array_add (own, runs->pdata[i]);
  return own;
}

GPtrArray *
aggregate_children_by_name (const Config *config, const char *name, char *const *rivals,
                            const GPtrArray *runs)
{
  const char *job = NULL;
  for (guint i = 0; i < runs->len; i++)
    {
      const Run *run = runs->pdata[i];
      if (g_strcmp0 (run->job, job) == 0 || !is_candidate (config, run, name, rivals))
        continue;
      g_autoptr (GPtrArray) own = runs_of_job (runs, run->job);
      if (own->len < 2)
        continue;
      if (job != NULL)
        return g_ptr_array_new ();
      job = run->job;
    }
  return runs_of_job (runs, job);
}
