#include "bot/search/search.h"

#include "bot/ports/store_bugs.h"
#include "bot/ports/store_search.h"
#include "bot/search/quote.h"

#include <string.h>

typedef struct
{
  const Search *search;
  json_object *shown;
  gint64 more;
  BugId bug;
  gboolean finished;  /* with this bug */
  json_object *match; /* this bug's entry in @shown, or NULL */
  gint64 comment;
  TextChunk text;
  GError *error;
} BugSearch;

static gboolean
show_bug (BugSearch *state)
{
  g_autoptr (Bug) bug =
      store_bugs_get (state->search->bot->store, state->bug, BUG_FIELDS_ONLY, &state->error);
  if (bug == NULL)
    return FALSE;
  state->match = json_append_object (state->shown);
  json_put_int (state->match, "id", bug->id);
  json_put_string (state->match, "summary", bug->summary);
  json_put_string (state->match, "status", bug->status);
  json_put_string (state->match, "component", bug->component);
  return TRUE;
}

/* Returns FALSE when nothing more of this bug is wanted. */
static gboolean
on_line (const ScanHit *line, gpointer data)
{
  BugSearch *state = data;
  if (state->match == NULL)
    {
      if (!bot_may_show_bug (state->search->bot, state->bug))
        return FALSE;
      if (json_length (state->shown) >= state->search->limit)
        {
          state->more++;
          return FALSE;
        }
      if (!show_bug (state))
        return FALSE;
    }

  json_object *hit =
      search_add_hit (state->search, state->match, line, text_chunk_line_number (&state->text, line->line));
  if (hit == NULL)
    return FALSE;
  json_put_int (hit, "comment", state->comment);
  quote_context (hit, state->text.text, state->text.length, line->line, state->search->context);
  return TRUE;
}

static gboolean
on_text (BugId bug, gint64 comment, const char *text, gpointer data)
{
  BugSearch *state = data;
  const Search *search = state->search;
  if (bug != state->bug)
    {
      state->bug = bug;
      state->finished = FALSE;
      state->match = NULL;
    }
  if (state->finished)
    return TRUE;

  state->comment = comment;
  state->text = (TextChunk){ .first_line = 1, .text = text, .length = strlen (text) };
  state->finished = !scanner_scan (search->scanner, text, state->text.length, on_line, state);
  if (scanner_ran_away (search->scanner, 0))
    return pattern_fail_runaway (search->pattern, &state->error);
  return state->error == NULL && deadline_check (&search->deadline, &state->error);
}

gboolean
search_bugs (const Search *search, json_object *result, GError **error)
{
  BugSearch state = { search, json_put_array (result, "bugs") };
  if (!store_search_bugs (search->bot->store, search->bot->now, on_text, &state, error))
    return FALSE;
  json_put_int (result, "more_bugs", state.more);
  if (state.error != NULL)
    g_propagate_error (error, state.error);
  return state.error == NULL;
}
