/* The stage that puts each subject on the agenda before the policies, and their plan into the outbox. */
#include "bot/collect/backfill.h"
#include "bot/collect/freshness.h"
#include "bot/commands/command.h"
#include "bot/decide/agenda.h"
#include "bot/decide/policies.h"
#include "bot/deliver/outbox.h"
#include "bot/ports/store_sources.h"
#include "bot/stages.h"
#include "bot/util/error.h"

#define WAITING_SINCE_KEY "decide.waiting_since"

static const struct
{
  Policy apply;
  gboolean needs_sources; /* it goes by onsets, suspects or fixes */
} bug_policies[] = {
  { policy_fix, TRUE },           { policy_duplicate, TRUE }, { policy_sightings, FALSE },
  { policy_two_faults, FALSE },   { policy_quiet, TRUE },     { policy_reassign, TRUE },
  { policy_questionnaire, TRUE }, { policy_keywords, TRUE },
};

/* regbot does not learn from its own text, so a bug that it filed gets its cluster by a link. Only once, so
 * that a person can unlink it. */
static gboolean
filed_bug_link (Dossier *dossier, const Action *filing, GError **error)
{
  Bot *bot = dossier->bot;
  g_autofree char *key = g_strdup_printf ("decide.linked.%" G_GINT64_FORMAT, filing->id);
  gint64 linked = 0;
  if (!store_number_get (bot->store, key, &linked, error))
    return FALSE;
  if (linked != 0)
    return TRUE;

  g_autoptr (json_object) args = json_object_new_object ();
  json_put_int (args, "bug", filing->filed);
  json_put_string (args, "target", dossier->subject.cluster);
  Bot itself = *bot;
  itself.actor = "regbot";
  g_autoptr (json_object) result = command_call ("link", &itself, args, error);
  return result != NULL && store_number_set (bot->store, key, filing->filed, error);
}

static gboolean
policies_apply (Dossier *dossier, gboolean awaits_sources, GError **error)
{
  if (dossier->cluster != NULL)
    {
      const Action *filing = dossier_settled (dossier, "file", NULL);
      if (filing != NULL && filing->state == ACTION_DONE)
        return filed_bug_link (dossier, filing, error);
      /* One that was merged lives on under another id. */
      return !g_str_equal (dossier->cluster->id, dossier->subject.cluster) || awaits_sources
             || policy_file (dossier, error);
    }

  for (gsize i = 0; i < G_N_ELEMENTS (bug_policies) && !dossier->bug->restricted; i++)
    if (!(awaits_sources && bug_policies[i].needs_sources) && !bug_policies[i].apply (dossier, error))
      return FALSE;
  return TRUE;
}

static gboolean
subject_decide (Bot *bot, Assessor *assessor, Owners *owners, Subject subject, gboolean awaits_sources,
                GError **error)
{
  g_autoptr (GError) problem = NULL;
  g_autoptr (Dossier) dossier = dossier_load (bot, assessor, owners, subject, &problem);
  if (dossier != NULL)
    return policies_apply (dossier, awaits_sources, error)
           && outbox_replan (bot, &subject, dossier->plan, error);

  g_autoptr (GPtrArray) nothing = g_ptr_array_new ();
  if (error_is (problem, ERROR_NOT_FOUND))
    return outbox_replan (bot, &subject, nothing, error);
  g_propagate_error (error, g_steal_pointer (&problem));
  return FALSE;
}

/* Without all runs and payloads, some conclusions would soon need correcting. So those wait for each source's
 * first success, though not for ever on one that keeps failing. */
static gboolean
sources_await (Bot *bot, json_object *summary, gboolean *out_awaited, GError **error)
{
  g_autoptr (json_object) sources = sources_freshness (bot, error);
  gint64 since = 0;
  if (sources == NULL || !store_number_get (bot->store, WAITING_SINCE_KEY, &since, error))
    return FALSE;

  json_object *awaited = json_put_array (summary, "waiting_for");
  gboolean patient = since == 0 || bot->now - since < bot->config->stale_after;
  JSON_FOREACH (source, sources)
    if (patient && json_get (source, "last_success") == NULL
        && !g_str_equal (json_get_string (source, "kind"), SOURCE_TRACKER))
      json_append_string (awaited, json_get_string (source, "name"));
  *out_awaited = json_length (awaited) > 0;
  return !*out_awaited || since != 0 || store_number_set (bot->store, WAITING_SINCE_KEY, bot->now, error);
}

gboolean
decide_actions (Bot *bot, json_object *summary, GError **error)
{
  gboolean settled = FALSE, awaits_sources = FALSE;
  if (!history_is_settled (bot, &settled, error) || !sources_await (bot, summary, &awaits_sources, error))
    return FALSE;
  json_put_bool (summary, "waiting_for_backfill", !settled);
  if (!settled)
    return TRUE;

  g_autoptr (Agenda) agenda = agenda_load (bot, awaits_sources, error);
  g_autoptr (Owners) owners = agenda ? owners_load (bot, error) : NULL;
  if (owners == NULL)
    return FALSE;

  g_autoptr (Assessor) assessor = assessor_new (bot);
  json_put_int (summary, "subjects", agenda->subjects->len);
  for (guint i = 0; i < agenda->subjects->len; i++)
    {
      bot_progress (bot, "deciding", i, agenda->subjects->len);
      if (g_cancellable_set_error_if_cancelled (bot->cancellable, error)
          || !subject_decide (bot, assessor, owners, g_array_index (agenda->subjects, Subject, i),
                              awaits_sources, error))
        return FALSE;
    }
  return agenda_finish (bot, agenda, error);
}
