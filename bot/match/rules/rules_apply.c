/* All rules read a run in one pass of the scanner. */
#include "bot/match/rules/rule_set.h"

#include "bot/search/quote.h"
#include "bot/text/line_time.h"

typedef struct
{
  gboolean reading; /* this run */
  gboolean in_file; /* the current file is within its limit */
  gint64 last_time; /* for a gap rule: of the previous matching line in this stretch of the file, or 0 */
  RuleHit hit;
} RuleState;

typedef struct
{
  RuleSet *set;
  const Run *run;
  RuleState *states;
  gboolean *found; /* for each pattern */
  const TextChunk *chunk;
  gint64 file;
  gint64 next_line;
} RuleReading;

static void
hit_clear (RuleHit *hit)
{
  g_clear_pointer (&hit->problem, g_free);
  g_clear_pointer (&hit->file, g_free);
  g_clear_pointer (&hit->text, g_free);
}

void
rule_hit_free (RuleHit *hit)
{
  hit_clear (hit);
  g_free (hit);
}

static gboolean
reads_run (const RuleSet *set, const Rule *rule, const Run *run)
{
  gboolean counts = run->result != RUN_ABORTED && (run->result != RUN_SUCCESS || rule->gap > 0);
  gboolean due = counts && run->id > rule->applied_through && !rule_is_suspended (rule);
  return (due || set->purpose == RULES_FOR_TESTING) && rule_covers_run (rule, run);
}

static gint64
time_of (const RuleReading *reading, const ScanHit *line)
{
  return line_time (line->line, line->length, reading->run->finished);
}

static void
keep_evidence (const RuleReading *reading, RuleHit *hit, const ScanHit *line)
{
  hit_clear (hit);
  hit->file = g_strdup (reading->chunk->file->name);
  hit->line = text_chunk_line_number (reading->chunk, line->line);
  hit->time = time_of (reading, line);
  hit->text = quote_line (line->line, line->length,
                          pattern_match_start (reading->set->patterns->pdata[line->pattern]));
}

static void
measure_gap (RuleReading *reading, RuleState *state, const ScanHit *line)
{
  gint64 time = time_of (reading, line);
  if (time == 0)
    return;
  gint64 gap = state->last_time != 0 ? time - state->last_time : 0;
  /* Lines can be a little out of order, and a step back must not widen the next gap. */
  state->last_time = MAX (state->last_time, time);
  if (gap <= MAX (state->hit.rule->gap, state->hit.gap))
    return;
  state->hit.gap = gap;
  reading->found[line->pattern] = TRUE;
  keep_evidence (reading, &state->hit, line);
}

static gboolean
on_line (const ScanHit *line, gpointer data)
{
  RuleReading *reading = data;
  guint owner = g_array_index (reading->set->owners, guint, line->pattern);
  RuleState *state = &reading->states[owner];
  if (!state->in_file)
    return TRUE;

  gboolean is_first = line->pattern == reading->set->ranges[owner].first;
  if (is_first && state->hit.rule->gap > 0)
    {
      measure_gap (reading, state, line);
      return TRUE;
    }
  if (is_first)
    keep_evidence (reading, &state->hit, line);
  reading->found[line->pattern] = TRUE;
  scanner_mute (reading->set->scanner, line->pattern);
  return TRUE;
}

static gboolean
on_chunk (const TextChunk *chunk, gpointer data)
{
  RuleReading *reading = data;
  /* No gap spans two files, or the lines that were left out of a long log. */
  gboolean continues = chunk->file->id == reading->file && chunk->first_line == reading->next_line;
  for (guint i = 0; !continues && i < reading->set->rules->len; i++)
    {
      RuleState *state = &reading->states[i];
      state->in_file = state->reading && rule_covers_file (state->hit.rule, chunk->file->name);
      state->last_time = 0;
    }
  reading->chunk = chunk;
  reading->file = chunk->file->id;
  reading->next_line = chunk->last_line + 1;
  return scanner_scan (reading->set->scanner, chunk->text, chunk->length, on_line, reading);
}

/* Returns whether any rule reads the run. */
static gboolean
choose_rules (RuleReading *reading)
{
  RuleSet *set = reading->set;
  gboolean any = FALSE;
  scanner_reset (set->scanner);
  for (guint i = 0; i < set->rules->len; i++)
    {
      RuleState *state = &reading->states[i];
      state->hit = (RuleHit){ set->rules->pdata[i], reading->run->id };
      state->reading = reads_run (set, state->hit.rule, reading->run);
      any |= state->reading;
      for (guint pattern = set->ranges[i].first; !state->reading && pattern < set->ranges[i].end; pattern++)
        scanner_mute (set->scanner, pattern);
    }
  return any;
}

/* Returns whether there is something to report: a hit, or a problem. */
static gboolean
conclude (const RuleReading *reading, const PatternRange *range, RuleHit *hit)
{
  gboolean met = TRUE;
  for (guint i = range->first; i < range->end; i++)
    {
      if (scanner_ran_away (reading->set->scanner, i))
        {
          g_autoptr (GError) problem = NULL;
          pattern_fail_runaway (reading->set->patterns->pdata[i], &problem);
          hit_clear (hit);
          *hit = (RuleHit){ hit->rule, hit->run, g_strdup (problem->message) };
          return TRUE;
        }
      met &= reading->found[i] == (i < range->first_exclusion);
    }
  return met;
}

GPtrArray *
rules_apply (RuleSet *set, Store *store, const Run *run, GError **error)
{
  g_autofree RuleState *states = g_new0 (RuleState, set->rules->len);
  g_autofree gboolean *found = g_new0 (gboolean, set->patterns->len);
  RuleReading reading = { set, run, states, found };
  gboolean read =
      !choose_rules (&reading)
      || store_text_walk_chunks (store, run->id, TEXT_ANY, set->selection, on_chunk, &reading, error);

  g_autoptr (GPtrArray) hits = g_ptr_array_new_with_free_func ((GDestroyNotify)rule_hit_free);
  for (guint i = 0; i < set->rules->len; i++)
    if (conclude (&reading, &set->ranges[i], &states[i].hit))
      g_ptr_array_add (hits, g_memdup2 (&states[i].hit, sizeof (RuleHit)));
    else
      hit_clear (&states[i].hit);
  return read ? g_steal_pointer (&hits) : NULL;
}
