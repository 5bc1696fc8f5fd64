#include "bot/match/runs/log_reading.h"

#include "bot/match/runs/repeats.h"
#include "bot/match/symptom.h"
#include "bot/ports/store_bug_index.h"
#include "bot/text/keys.h"
#include "bot/text/line_time.h"
#include "bot/text/normalise.h"

#include <string.h>

/* Lines held while reading, before they are cut back to MAX_UNUSUAL_LINES. */
#define MAX_HELD_LINES (8 * MAX_UNUSUAL_LINES)
#define MAX_SURPLUS_KEYS (1 << 20)

#define USUAL_SLOTS (1 << 13)
#define OPENING_SLOTS (1 << 15)
#define LINES_PER_OPENING 5

/* Rules and braces are no news. */
#define MIN_SUBSTANCE 0.25

typedef struct
{
  Occurrence occurrence; /* first, so that occurrence_free () frees the whole */
  int weight;            /* higher is kept sooner */
  guint ordinal;         /* among its file's unusual lines */
  guint from_end;
  gboolean is_fault;
  gboolean is_quoted; /* by some bug, it seems, so it stays whatever the room */
  gboolean repeats_failure;
} Held;

typedef struct
{
  GPtrArray *lines;  /* Held */
  GHashTable *index; /* by SymptomId */
} Pool;

typedef struct
{
  Store *store;
  GError *error;
  const JobBaseline *baseline;
  Repeats *repeats;
  GString *normalised;
  Pool run, file;
  GArray *surplus_keys;
  guint8 openings[OPENING_SLOTS];
  LineHash usual[USUAL_SLOTS]; /* some lines that the baseline was found to have */

  /* Of the file being read. */
  Outline *outline;
  LineContext context;
  CleanLine clean; /* the current line */
  GPtrArray *read; /* the Lines that it holds */
  GArray *recent;  /* SymptomId, of the lines first held since the last span ended */
  gboolean console;
  gint64 near, time;
  guint count;
} Reader;

static Pool
pool_new (void)
{
  return (Pool){ g_ptr_array_new_with_free_func ((GDestroyNotify)occurrence_free),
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
  g_hash_table_insert (pool->index, &held->occurrence.symptom.id, held);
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

/* Whether enough of the keys from @first on are in the bugs' index. */
static gboolean
is_in_index (Reader *reader, guint first)
{
  GArray *keys = reader->surplus_keys;
  guint count = keys->len - 1 - first, found = 0, needed = keys_needed (count);
  for (guint i = 0; reader->error == NULL && found < needed && found + count - i >= needed; i++)
    {
      guint holders = 0;
      g_autoptr (GArray) none = store_term_holders (reader->store, g_array_index (keys, guint32, first + i),
                                                    0, &holders, &reader->error);
      found += holders > 0;
    }
  return count > 0 && found >= needed;
}

/* A fault that there is no room for stays if a bug may quote it, and otherwise leaves its keys. */
static gboolean
must_stay (Reader *reader, Held *held)
{
  if (held->is_quoted || !held->is_fault)
    return held->is_quoted;
  guint first = reader->surplus_keys->len;
  g_autoptr (Fault) fault = fault_read (NULL, held->occurrence.text);
  if (fault_cause (fault) == NULL)
    return FALSE;
  keys_add_group (reader->surplus_keys, fault_cause (fault));
  held->is_quoted = is_in_index (reader, first);
  if (held->is_quoted || first > MAX_SURPLUS_KEYS)
    g_array_set_size (reader->surplus_keys, first);
  return held->is_quoted;
}

static void
pool_cut (Reader *reader, Pool *pool)
{
  g_ptr_array_sort (pool->lines, compare_worth);
  for (guint i = pool->lines->len; i-- > MAX_UNUSUAL_LINES;)
    {
      Held *held = pool->lines->pdata[i];
      if (pool->lines->len - i < MAX_HELD_LINES / 2 && must_stay (reader, held))
        continue;
      g_hash_table_remove (pool->index, &held->occurrence.symptom.id);
      g_ptr_array_remove_index_fast (pool->lines, i);
    }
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

/* Counts how the current line starts. A line that is printed for each of a hundred pods must leave room. */
static gboolean
is_worn_opening (Reader *reader, const GArray *words)
{
  guint8 *count = &reader->openings[words_opening (words) % OPENING_SLOTS];
  *count += *count <= LINES_PER_OPENING;
  return *count > LINES_PER_OPENING;
}

static void
hold_line (Reader *reader, const TextLine *printed, const Line *line, LineHash hash, Repeat repeat)
{
  g_autoptr (GArray) words = g_str_equal (line->text, reader->normalised->str)
                                 ? g_array_ref (line->words)
                                 : words_split (reader->normalised->str);
  double substance = words_substance (words);
  if (substance < MIN_SUBSTANCE)
    return;

  Held *held = g_new0 (Held, 1);
  held->occurrence =
      (Occurrence){ .symptom.id = hash,
                    .line = printed->number,
                    .time = reader->time,
                    .repeats = 1,
                    .text = g_utf8_make_valid (printed->text, MIN (printed->length, MAX_LINE_READ)),
                    .aside = !line_can_be_evidence (line) };
  held->is_fault = line->kind == LINE_MESSAGE;
  held->weight = 2 * held->is_fault + (line_can_be_evidence (line) && substance >= GENERIC_SUBSTANCE);
  if (is_worn_opening (reader, words))
    held->weight = 0;
  held->ordinal = reader->count++;
  held->repeats_failure = repeat == REPEAT_FAILURE;
  pool_add (&reader->file, held);
  if (reader->recent->len == 2 * SPAN_MAX_LINES)
    g_array_remove_range (reader->recent, 0, SPAN_MAX_LINES);
  g_array_append_val (reader->recent, hash);
  if (reader->file.lines->len >= MAX_HELD_LINES)
    {
      measure_from_end (reader);
      pool_cut (reader, &reader->file);
    }
}

/* A test's output counts only as part of its failure, and of a block only the cause counts. */
static void
set_span_aside (const Span *span, gpointer data)
{
  Reader *reader = data;
  for (guint i = 0; i < reader->recent->len; i++)
    {
      Held *held = g_hash_table_lookup (reader->file.index, &g_array_index (reader->recent, SymptomId, i));
      gint64 number = held != NULL ? held->occurrence.line : 0;
      if (held != NULL && number >= span->first && number <= span->last
          && (span->test != NULL || number != span->main))
        held->occurrence.aside = TRUE;
    }
  g_array_set_size (reader->recent, 0);
}

/* Gives the last of the Lines that @printed holds, or NULL. One that @is_usual is read only as far as it may
 * shape the outline. */
static const Line *
outline_line (Reader *reader, const TextLine *printed, gboolean is_usual)
{
  const char *text = printed->text;
  g_autofree char *event = memchr (text, '{', MIN (printed->length, 64)) != NULL ? g_strdup (text) : NULL;
  if (event != NULL)
    {
      tools_unwrap_event (event);
      text = event;
      clean_line_read (text, -1, &reader->clean);
    }
  g_ptr_array_set_size (reader->read, 0);
  if (is_usual)
    line_skim (&reader->context, text, &reader->clean, printed->number, reader->read);
  else if (event == NULL)
    line_read (&reader->context, text, printed->number, ORIGIN_MACHINE, reader->read);
  for (char *rest = is_usual ? NULL : event; rest != NULL;)
    line_read (&reader->context, strsep (&rest, "\n"), printed->number, ORIGIN_MACHINE, reader->read);
  for (guint i = 0; i < reader->read->len; i++)
    outline_add (reader->outline, line_at (reader->read, i), is_usual);
  if (is_usual && reader->read->len == 0 && reader->normalised->len > 0)
    outline_skip (reader->outline, printed->number);
  return reader->read->len > 0 ? line_at (reader->read, reader->read->len - 1) : NULL;
}

static gboolean
is_in_baseline (Reader *reader, LineHash hash)
{
  LineHash *known = &reader->usual[hash % USUAL_SLOTS];
  if (*known != hash && baseline_has (reader->baseline, reader->normalised->str))
    *known = hash;
  return *known == hash;
}

static gboolean
read_line (const TextLine *printed, gpointer data)
{
  Reader *reader = data;
  clean_line_read (printed->text, printed->length, &reader->clean);
  normalise_clean_line (&reader->clean, reader->normalised);
  LineHash hash = digest_line (reader->normalised->str);
  Held *earlier = g_hash_table_lookup (reader->file.index, &hash);
  gboolean is_usual = earlier == NULL && is_in_baseline (reader, hash);
  Repeat repeat = is_usual ? REPEAT_NONE : repeats_find (reader->repeats, reader->normalised->str);
  reader->console |= repeat == REPEAT_TEST_NAME;
  if (earlier != NULL)
    earlier->occurrence.repeats++;

  gint64 time = line_time (printed->text, printed->length, reader->near);
  if (time != 0)
    reader->near = reader->time = time;
  gboolean is_chatter = earlier != NULL && !earlier->is_fault && !outline_is_in_span (reader->outline)
                        && earlier->occurrence.repeats > LINES_PER_OPENING;
  const Line *line = outline_line (reader, printed, is_usual || is_chatter || repeat == REPEAT_TOLERATED);
  if (line != NULL && earlier == NULL && !is_usual && (repeat == REPEAT_NONE || repeat == REPEAT_FAILURE))
    hold_line (reader, printed, line, hash, repeat);
  return reader->error == NULL;
}

/* Of two places that print a line, the one outside the console counts, or else the earlier. */
static gboolean
is_better_place (const Occurrence *place, const Occurrence *other)
{
  if (place->console != other->console)
    return other->console;
  return place->time != 0 && (other->time == 0 || place->time < other->time);
}

static void
add_to_run (Pool *run, Held *held)
{
  Held *earlier = g_hash_table_lookup (run->index, &held->occurrence.symptom.id);
  if (earlier == NULL)
    {
      pool_add (run, held);
      return;
    }

  held->occurrence.repeats = earlier->occurrence.repeats += held->occurrence.repeats;
  if (is_better_place (&held->occurrence, &earlier->occurrence))
    {
      Held worse = *earlier;
      *earlier = *held;
      *held = worse;
    }
  occurrence_free (&held->occurrence);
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
      held->occurrence.console = reader->console;
      held->occurrence.file = g_strdup (name);
      if (held->repeats_failure && reader->console)
        occurrence_free (&held->occurrence);
      else
        add_to_run (&reader->run, held);
    }
  pool_cut (reader, &reader->run);
}

static gboolean
is_named_console (const char *file)
{
  g_autofree char *name = g_path_get_basename (file);
  return g_str_has_prefix (name, "build-log") || g_str_has_prefix (name, "console.")
         || g_str_has_prefix (name, "consoleText");
}

static gboolean
read_log (Reader *reader, const Run *run, const TextFile *file, GArray *outlines, GError **error)
{
  reader->outline = outline_new (set_span_aside, reader);
  g_array_append_vals (outlines, &(LogOutline){ file, reader->outline }, 1);
  reader->context = (LineContext){ 0 };
  reader->console = is_named_console (file->name);
  reader->near = run->started != 0 ? run->started : run->finished;
  reader->time = reader->count = 0;
  if (!store_text_walk_file (reader->store, file, 1, G_MAXINT64, read_line, reader, error))
    return FALSE;

  LogOutline *log = &g_array_index (outlines, LogOutline, outlines->len - 1);
  log->tests = outline_finish (reader->outline);
  log->console = reader->console |= log->tests->len > 0;
  end_file (reader, file->name);
  if (reader->error != NULL)
    g_propagate_error (error, reader->error);
  return reader->error == NULL;
}

static void
log_outline_clear (gpointer log)
{
  outline_free (((LogOutline *)log)->outline);
}

LogReading *
logs_read (Store *store, const JobBaseline *baseline, const Run *run, GPtrArray *failures, GError **error)
{
  GPtrArray *files = store_text_files (store, run->id, error);
  if (files == NULL)
    return NULL;

  g_autoptr (Repeats) repeats = repeats_new (failures);
  g_autoptr (GString) normalised = g_string_new (NULL);
  g_autoptr (GPtrArray) read = g_ptr_array_new_with_free_func ((GDestroyNotify)line_free);
  g_autoptr (GArray) recent = g_array_new (FALSE, FALSE, sizeof (SymptomId));
  Reader reader = { store,        NULL,
                    baseline,     repeats,
                    normalised,   pool_new (),
                    pool_new (),  g_array_new (FALSE, FALSE, sizeof (guint32)),
                    .read = read, .recent = recent };
  g_autoptr (LogReading) reading = g_new (LogReading, 1);
  *reading = (LogReading){ files, g_array_new (FALSE, FALSE, sizeof (LogOutline)),
                           g_ptr_array_ref (reader.run.lines), reader.surplus_keys };
  g_array_set_clear_func (reading->outlines, log_outline_clear);

  gboolean done = TRUE;
  for (guint i = 0; done && i < files->len; i++)
    if (((const TextFile *)files->pdata[i])->kind == TEXT_LOG)
      done = read_log (&reader, run, files->pdata[i], reading->outlines, error);
  pool_clear (&reader.run);
  pool_clear (&reader.file);
  return done ? g_steal_pointer (&reading) : NULL;
}

void
log_reading_free (LogReading *reading)
{
  g_array_unref (reading->outlines);
  g_ptr_array_unref (reading->lines);
  g_ptr_array_unref (reading->files);
  g_array_unref (reading->surplus_keys);
  g_free (reading);
}
