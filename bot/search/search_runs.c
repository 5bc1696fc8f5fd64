/* The newest matching runs are read for their lines. The others are only counted, so each is left at its
 * first match. */
#include "bot/search/search.h"

#include "bot/ports/store_search.h"
#include "bot/search/job_impact.h"
#include "bot/search/quote.h"

#include <string.h>

/* A sound pattern can run away on a line of megabytes. A chunk this long ends in such a line, so the search
 * goes on without it, a few times. */
#define LONG_LINE_CHUNK ((gsize)128 << 10)
#define MAX_SKIPPED_LINES 5

typedef struct
{
  const Search *search;
  TextKind kinds;
  TextSelection *selection;
  JobImpacts *impacts;
  json_object *shown;
  gint64 more;
  gint64 skipped_lines;
  GError *error;

  RunId run;
  gboolean passed;
  RunMatch matched;
  GPtrArray *failures; /* NULL until a line matches; empty if none of them is a flake */
  json_object *match;  /* this run's entry in @shown, or NULL */
  const TextChunk *chunk;
} RunSearch;

typedef struct
{
  GString *text;
  gint64 number; /* of the line that matched */
  gsize offset;  /* of that line in @text */
} Surroundings;

static gboolean
gather_line (const TextLine *line, gpointer data)
{
  Surroundings *around = data;
  if (line->number == around->number)
    around->offset = around->text->len;
  g_string_append_len (around->text, line->text, (gssize)line->length);
  g_string_append_c (around->text, '\n');
  return TRUE;
}

static gboolean
add_context (RunSearch *state, json_object *hit, const char *line, gint64 number)
{
  const TextChunk *chunk = state->chunk;
  int context = state->search->context;
  if (number - context >= chunk->first_line && number + context <= chunk->last_line)
    {
      quote_context (hit, chunk->text, chunk->length, line, context);
      return TRUE;
    }

  g_autoptr (GString) text = g_string_new (NULL);
  Surroundings around = { text, number };
  if (!store_text_walk_file (state->search->bot->store, chunk->file, number - context, number + context,
                             gather_line, &around, &state->error))
    return FALSE;
  quote_context (hit, text->str, text->len, text->str + around.offset, context);
  return TRUE;
}

static gboolean
show_run (RunSearch *state)
{
  g_autoptr (Run) run = store_run_get (state->search->bot->store, state->run, &state->error);
  if (run == NULL)
    return FALSE;
  state->match = run_to_json (run);
  json_append (state->shown, state->match);
  return TRUE;
}

static gboolean
failures_load (RunSearch *state)
{
  Store *store = state->search->bot->store;
  gboolean has_flakes = FALSE;
  if (!state->passed && !store_run_has_flakes (store, state->run, &has_flakes, &state->error))
    return FALSE;
  state->failures = has_flakes ? store_run_failures (store, state->run, &state->error) : g_ptr_array_new ();
  return state->failures != NULL;
}

/* The console repeats what a test printed, so this goes by the line's text and not by its file. */
static gboolean
is_from_flake (GPtrArray *failures, const ScanHit *line)
{
  gboolean in_flake = FALSE;
  for (guint i = 0; i < failures->len; i++)
    {
      const Failure *failure = failures->pdata[i];
      if (memmem (failure->text, strlen (failure->text), line->line, line->length) == NULL
          && memmem (failure->test, strlen (failure->test), line->line, line->length) == NULL)
        continue;
      if (failure_is_hard (failure))
        return FALSE;
      in_flake |= failure->flake;
    }
  return in_flake;
}

/* Returns FALSE when nothing more of this run is wanted. */
static gboolean
on_line (const ScanHit *line, gpointer data)
{
  RunSearch *state = data;
  if (state->failures == NULL && !failures_load (state))
    return FALSE;
  gboolean is_flake = is_from_flake (state->failures, line);
  state->matched = MAX (state->matched, is_flake ? MATCHED_IN_FLAKES : MATCHED);
  gboolean is_undecided = state->matched == MATCHED_IN_FLAKES;
  if (state->match == NULL && json_length (state->shown) >= state->search->limit)
    return is_undecided;
  if (state->match == NULL && !show_run (state))
    return FALSE;

  gint64 number = text_chunk_line_number (state->chunk, line->line);
  json_object *hit = search_add_hit (state->search, state->match, line, number);
  if (hit == NULL)
    return is_undecided;
  json_put_bool (hit, "flake", is_flake);
  json_put_string (hit, "file", state->chunk->file->name);
  json_put_string (hit, "type", state->chunk->file->kind == TEXT_FAILURE ? "failures" : "logs");
  return add_context (state, hit, line->line, number);
}

static gboolean
on_chunk (const TextChunk *chunk, gpointer data)
{
  RunSearch *state = data;
  const Search *search = state->search;
  state->chunk = chunk;
  if (!scanner_scan (search->scanner, chunk->text, chunk->length, on_line, state))
    return FALSE;
  if (scanner_ran_away (search->scanner, 0))
    {
      if (chunk->length < LONG_LINE_CHUNK || ++state->skipped_lines > MAX_SKIPPED_LINES)
        return pattern_fail_runaway (search->pattern, &state->error);
      scanner_reset (search->scanner);
    }
  return deadline_check (&search->deadline, &state->error);
}

static gboolean
on_run (RunId run, const char *job, RunResult result, gpointer data)
{
  RunSearch *state = data;
  state->run = run;
  state->passed = result == RUN_SUCCESS;
  state->matched = MATCHED_NOWHERE;
  state->match = NULL;
  gboolean walked = store_text_walk_chunks (state->search->bot->store, run, state->kinds, state->selection,
                                            on_chunk, state, &state->error);
  g_clear_pointer (&state->failures, g_ptr_array_unref);
  if (!walked)
    return FALSE;
  state->more += state->matched != MATCHED_NOWHERE && state->match == NULL;
  job_impacts_add (state->impacts, job, result, state->matched);
  return state->error == NULL;
}

gboolean
search_runs (const Search *search, const RunFilter *filter, TextKind kinds, json_object *result,
             GError **error)
{
  g_autoptr (GPtrArray) patterns = g_ptr_array_new ();
  g_ptr_array_add (patterns, search->pattern);
  g_autoptr (TextSelection) selection = store_text_select (search->bot->store, patterns, error);
  if (selection == NULL)
    return FALSE;

  g_autoptr (JobImpacts) impacts = job_impacts_new ();
  RunSearch state = { search, kinds, selection, impacts, json_put_array (result, "matches") };
  if (!store_search_runs (search->bot->store, filter, on_run, &state, error))
    return FALSE;

  job_impacts_put (impacts, result);
  json_put_int (result, "more_runs", state.more);
  json_put_int (result, "skipped_lines", state.skipped_lines);
  if (state.error != NULL)
    g_propagate_error (error, state.error);
  return state.error == NULL;
}
