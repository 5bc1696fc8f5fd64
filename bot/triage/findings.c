#include "bot/triage/findings.h"

#include "bot/match/line_kind.h"
#include "bot/ports/store_runs.h"
#include "bot/ports/store_text.h"
#include "bot/read/line_time.h"
#include "bot/read/mask.h"
#include "bot/triage/digest.h"
#include "bot/triage/echoes.h"
#include "bot/triage/headline.h"

#include <string.h>

/* Lines held while reading, before they are cut back to MAX_UNUSUAL_LINES. */
#define MAX_HELD_LINES (8 * MAX_UNUSUAL_LINES)

#define SHAPE_SLOTS (1 << 15)
#define LINES_PER_SHAPE 5

/* Rules and braces are no news. */
#define MIN_SUBSTANCE 0.5

typedef struct
{
  Finding finding; /* first, so that finding_free () frees the whole */
  int weight;      /* higher is kept sooner */
  guint ordinal;   /* among its file's unusual lines */
  guint from_end;
  gboolean repeats_failure;
} Held;

typedef struct
{
  GPtrArray *lines;  /* Held */
  GHashTable *index; /* by SymptomId */
} Pool;

typedef struct
{
  Routine *routine;
  Echoes *echoes;
  GString *masked;
  Pool run, file;
  guint8 shapes[SHAPE_SLOTS];

  /* Of the file being read. */
  gboolean console;
  gint64 near, time;
  guint count;
} Reader;

static Pool
pool_new (void)
{
  return (Pool){ g_ptr_array_new_with_free_func ((GDestroyNotify)finding_free),
                 g_hash_table_new (g_int64_hash, g_int64_equal) };
}

static void
pool_clear (Pool *pool)
{
  g_hash_table_unref (pool->index);
  g_ptr_array_unref (pool->lines);
}

static void
pool_add (Pool *pool, Held *held)
{
  g_ptr_array_add (pool->lines, held);
  g_hash_table_insert (pool->index, &held->finding.symptom.id, held);
}

static int
compare_worth (gconstpointer a, gconstpointer b)
{
  const Held *first = *(Held *const *)a, *second = *(Held *const *)b;
  if (first->weight != second->weight)
    return second->weight - first->weight;
  guint first_depth = MIN (first->ordinal, first->from_end),
        second_depth = MIN (second->ordinal, second->from_end);
  return (first_depth > second_depth) - (first_depth < second_depth);
}

static void
pool_cut (Pool *pool)
{
  g_ptr_array_sort (pool->lines, compare_worth);
  for (guint i = MAX_UNUSUAL_LINES; i < pool->lines->len; i++)
    g_hash_table_remove (pool->index, &((Held *)pool->lines->pdata[i])->finding.symptom.id);
  g_ptr_array_set_size (pool->lines, MIN (pool->lines->len, MAX_UNUSUAL_LINES));
}

static void
measure_from_end (Reader *reader)
{
  for (guint i = 0; i < reader->file.lines->len; i++)
    {
      Held *held = reader->file.lines->pdata[i];
      held->from_end = reader->count - 1 - held->ordinal;
    }
}

/* Counts the current line's shape. A line that is printed for each of a hundred pods must leave room. */
static gboolean
is_worn_shape (Reader *reader)
{
  guint8 *count = &reader->shapes[headline_shape (reader->masked->str) % SHAPE_SLOTS];
  *count += *count <= LINES_PER_SHAPE;
  return *count > LINES_PER_SHAPE;
}

static void
hold_line (Reader *reader, const TextLine *line, LineHash hash, Echo echo)
{
  double substance = line_substance (reader->masked->str);
  if (substance < MIN_SUBSTANCE)
    return;

  Held *held = g_new0 (Held, 1);
  char *text = g_utf8_make_valid (line->text, MIN (line->length, MASK_MAX_LINE));
  held->finding =
      (Finding){ .symptom.id = hash, .line = line->number, .time = reader->time, .repeats = 1, .text = text };
  SignatureKind kind = line_kind (text, reader->masked->str);
  held->weight = 2 * (kind == SIGNATURE_MESSAGE) + (kind != SIGNATURE_TEST && substance >= GENERIC_SUBSTANCE);
  if (is_worn_shape (reader))
    held->weight = 0;
  held->ordinal = reader->count++;
  held->repeats_failure = echo == ECHO_FAILURE;
  pool_add (&reader->file, held);
  if (reader->file.lines->len >= MAX_HELD_LINES)
    {
      measure_from_end (reader);
      pool_cut (&reader->file);
    }
}

static gboolean
read_line (const TextLine *line, gpointer data)
{
  Reader *reader = data;
  gint64 time = line_time (line->text, line->length, reader->near);
  if (time != 0)
    reader->near = reader->time = time;

  mask_line (line->text, line->length, reader->masked);
  LineHash hash = digest_line (reader->masked->str);
  Held *earlier = g_hash_table_lookup (reader->file.index, &hash);
  if (earlier != NULL)
    earlier->finding.repeats++;
  if (earlier != NULL || reader->masked->len == 0 || routine_has (reader->routine, hash))
    return TRUE;

  Echo echo = echoes_find (reader->echoes, reader->masked->str);
  reader->console |= echo == ECHO_TEST_NAME;
  if (echo == ECHO_NONE || echo == ECHO_FAILURE)
    hold_line (reader, line, hash, echo);
  return TRUE;
}

/* Of two places that print a line, the one outside the console counts, or else the earlier. */
static gboolean
is_better_place (const Finding *place, const Finding *other)
{
  if (place->console != other->console)
    return other->console;
  return place->time != 0 && (other->time == 0 || place->time < other->time);
}

static void
add_to_run (Pool *run, Held *held)
{
  Held *earlier = g_hash_table_lookup (run->index, &held->finding.symptom.id);
  if (earlier == NULL)
    {
      pool_add (run, held);
      return;
    }

  held->finding.repeats = earlier->finding.repeats += held->finding.repeats;
  if (is_better_place (&held->finding, &earlier->finding))
    {
      Held worse = *earlier;
      *earlier = *held;
      *held = worse;
    }
  finding_free (&held->finding);
}

static void
end_file (Reader *reader, const char *name)
{
  measure_from_end (reader);
  g_hash_table_remove_all (reader->file.index);
  gsize count = 0;
  g_autofree gpointer *lines = g_ptr_array_steal (reader->file.lines, &count);
  for (gsize i = 0; i < count; i++)
    {
      Held *held = lines[i];
      held->finding.console = reader->console;
      held->finding.file = g_strdup (name);
      if (held->repeats_failure && reader->console)
        finding_free (&held->finding);
      else
        add_to_run (&reader->run, held);
    }
  pool_cut (&reader->run);
}

static gboolean
is_named_console (const char *file)
{
  g_autofree char *name = g_path_get_basename (file);
  return g_str_has_prefix (name, "build-log") || g_str_has_prefix (name, "console.")
         || g_str_has_prefix (name, "consoleText");
}

static gboolean
read_logs (Store *store, Reader *reader, const Run *run, GError **error)
{
  g_autoptr (GPtrArray) files = store_text_files (store, run->id, error);
  for (guint i = 0; files != NULL && i < files->len; i++)
    {
      const TextFile *file = files->pdata[i];
      if (file->kind != TEXT_LOG)
        continue;
      reader->console = is_named_console (file->name);
      reader->near = run->started != 0 ? run->started : run->finished;
      reader->time = reader->count = 0;
      if (!store_text_walk_file (store, file, 1, G_MAXINT64, read_line, reader, error))
        return FALSE;
      end_file (reader, file->name);
    }
  return files != NULL && routine_check (reader->routine, error);
}

static Finding *
finding_of_failure (Failure *failure)
{
  Finding *finding = g_new0 (Finding, 1);
  finding->symptom.id = digest_failure (failure->test, failure->text);
  finding->symptom.test = g_steal_pointer (&failure->test);
  finding->symptom.sample = g_steal_pointer (&failure->text);
  finding->file = g_steal_pointer (&failure->file);
  finding->failure = failure->id;
  finding->test_id = failure->test_id;
  finding->repeats = 1;
  return finding;
}

GPtrArray *
findings_read (Store *store, Routine *routine, const Run *run, GError **error)
{
  g_autoptr (GPtrArray) failures = store_run_failures (store, run->id, error);
  if (failures == NULL)
    return NULL;

  g_autoptr (Echoes) echoes = echoes_new (failures);
  g_autoptr (GString) masked = g_string_new (NULL);
  Reader reader = { routine, echoes, masked, pool_new (), pool_new () };
  gboolean done = read_logs (store, &reader, run, error);
  g_autoptr (GPtrArray) findings = g_ptr_array_ref (reader.run.lines);
  pool_clear (&reader.run);
  pool_clear (&reader.file);
  if (!done)
    return NULL;

  for (guint i = 0; i < findings->len; i++)
    {
      Finding *finding = findings->pdata[i];
      finding->symptom.sample = g_strdup (finding->text);
    }
  for (guint i = 0; i < failures->len; i++)
    if (failure_is_hard (failures->pdata[i]))
      g_ptr_array_add (findings, finding_of_failure (failures->pdata[i]));
  return g_steal_pointer (&findings);
}
