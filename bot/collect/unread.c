#include "bot/collect/unread.h"

#include "bot/ports/store_sources.h"
#include "bot/util/error.h"

#define PASSES_THAT_FAIL 2
#define MAX_WARNINGS 5

struct Unread
{
  Bot *bot;
  const char *kind, *name;
  json_object *known;
  json_object *outcomes; /* from an item to why it was not read; null for a known one that was */
  json_object *failing;  /* "item: reason" for each failed item that is not dismissed */
  GError *fresh_fault;   /* the first that fails the pass */
  gboolean is_cut_short;
};

Unread *
unread_open (Bot *bot, const char *kind, const char *name, GError **error)
{
  g_autoptr (json_object) rows = store_unread_list (bot->store, kind, name, error);
  if (rows == NULL)
    return NULL;

  Unread *unread = g_new (Unread, 1);
  *unread = (Unread){
    bot, kind, name, json_object_new_object (), json_object_new_object (), json_object_new_array ()
  };
  JSON_FOREACH (row, rows)
    json_put (unread->known, json_get_string (row, "item"), json_object_get (row));
  return unread;
}

void
unread_free (Unread *unread)
{
  json_object_put (unread->known);
  json_object_put (unread->outcomes);
  json_object_put (unread->failing);
  g_clear_error (&unread->fresh_fault);
  g_free (unread);
}

json_object *
unread_known (const Unread *unread)
{
  return unread->known;
}

static void
note (Unread *unread, const char *item, const GError *fault, gboolean may_pass)
{
  json_object *known = json_get (unread->known, item);
  if (fault != NULL || known != NULL)
    json_put_string (unread->outcomes, item, fault != NULL ? fault->message : NULL);
  if (fault == NULL || json_get_bool (known, "dismissed"))
    return;

  g_autofree char *line = g_strconcat (item, ": ", fault->message, NULL);
  json_append_string (unread->failing, line);
  if (may_pass && json_get_int (known, "passes") < PASSES_THAT_FAIL && unread->fresh_fault == NULL)
    unread->fresh_fault = g_error_new_literal (fault->domain, fault->code, line);
}

void
unread_note (Unread *unread, const char *item, const GError *fault)
{
  note (unread, item, fault, TRUE);
}

void
unread_note_lasting (Unread *unread, const char *item, const GError *fault)
{
  note (unread, item, fault, FALSE);
}

void
unread_note_cut_short (Unread *unread)
{
  unread->is_cut_short = TRUE;
}

static GError *
failure_of_items (const Unread *unread)
{
  gsize count = json_length (unread->failing);
  if (unread->fresh_fault == NULL && count < UNREAD_LIMIT)
    return NULL;
  if (count == 1)
    return g_error_copy (unread->fresh_fault);

  const char *first = unread->fresh_fault != NULL ? unread->fresh_fault->message
                                                  : json_object_get_string (json_at (unread->failing, 0));
  return g_error_new (REGBOT_ERROR, ERROR_TEMPORARY, "%s (and %zu more, which `regbot unread` lists)", first,
                      count - 1);
}

static void
warn (const Unread *unread, json_object *summary)
{
  for (gsize i = 0; i < MIN (json_length (unread->failing), MAX_WARNINGS); i++)
    {
      json_object *warnings = json_get (summary, "warnings");
      g_autofree char *warning =
          g_strdup_printf ("%s (see `regbot unread`)", json_object_get_string (json_at (unread->failing, i)));
      json_append_string (warnings != NULL ? warnings : json_put_array (summary, "warnings"), warning);
    }
}

static gboolean
store_outcomes (const Unread *unread, gboolean saw_everything, GError **error)
{
  Bot *bot = unread->bot;
  json_object_object_foreach (unread->outcomes, item, reason)
    if (!store_unread_set (bot->store, unread->kind, unread->name, item, json_object_get_string (reason),
                           bot->now, error))
      return FALSE;

  json_object_object_foreach (unread->known, old_item, row)
    if (saw_everything && json_get (unread->outcomes, old_item) == NULL
        && !store_unread_set (bot->store, unread->kind, unread->name, json_get_string (row, "item"), NULL, 0,
                              error))
      return FALSE;
  return TRUE;
}

gboolean
unread_conclude (Unread *unread, const GError *failure, json_object *summary, GError **out_failure,
                 GError **error)
{
  Bot *bot = unread->bot;
  g_autoptr (GError) outcome = failure != NULL ? g_error_copy (failure) : failure_of_items (unread);
  if (outcome == NULL)
    warn (unread, summary);

  /* A source's error shows everywhere, and an item may be a restricted bug. sources_freshness () names it. */
  g_autoptr (GError) incomplete = g_error_new_literal (REGBOT_ERROR, ERROR_TEMPORARY, "the last pass failed");
  const GError *shown = failure == NULL && outcome != NULL ? incomplete : failure;
  g_autoptr (Transaction) transaction = store_begin (bot->store, error);
  if (transaction == NULL || !store_outcomes (unread, outcome == NULL && !unread->is_cut_short, error)
      || !store_source_report (bot->store, unread->kind, unread->name, bot->now, shown, error)
      || !store_commit (transaction, error))
    return FALSE;
  *out_failure = g_steal_pointer (&outcome);
  return TRUE;
}

BugId
unread_bug (json_object *row)
{
  if (g_strcmp0 (json_get_string (row, "kind"), SOURCE_TRACKER) != 0)
    return 0;
  return g_ascii_strtoll (json_get_string (row, "item") + strlen (UNREAD_BUG_PREFIX), NULL, 10);
}
