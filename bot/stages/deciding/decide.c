/* The stage that puts each subject on the agenda before the policies, and their plan into the outbox. */
#include "bot/stages/deciding/decide.h"

#include "bot/collect/backfill.h"
#include "bot/collect/freshness.h"
#include "bot/collect/git_facts.h"
#include "bot/collect/steady_clock.h"
#include "bot/decide/policies.h"
#include "bot/deliver/outbox.h"
#include "bot/ports/store_links.h"
#include "bot/ports/store_overview.h"
#include "bot/ports/store_sources.h"
#include "bot/stages/deciding/agenda.h"
#include "bot/stages/deciding/deliberation.h"
#include "bot/stages/deciding/filed.h"
#include "bot/util/error.h"

#define WAITING_SINCE_KEY "decide.waiting_since"

/* The overview lists these whether or not regbot may say so in the bug. */
static gboolean
failed_fix_note (const Deliberation *deliberation, GError **error)
{
  const PolicyInput *input = &deliberation->input;
  Count with_fix = deliberation->assessment->measurements.fix.after;
  FailedFix fix = { deliberation->assessment->release, input->fix_payload, with_fix.runs, with_fix.matched };
  gboolean has_failed = input->fix == FIX_STATE_NOT_FIXED && !input->has_ended;
  return input->bug == NULL
         || store_failed_fix_set (deliberation->bot->store, input->subject.bug, has_failed ? &fix : NULL,
                                  error);
}

static GPtrArray *
deliberate (Deliberation *deliberation, GError **error)
{
  const PolicyInput *input = &deliberation->input;
  const Action *filing = input->cluster != NULL ? input_settled (input, TOPIC_FILE, NULL) : NULL;
  if (filing != NULL && filing->state == ACTION_DONE
      && !filed_bug_link (deliberation->bot, filing, input->subject.cluster, error))
    return NULL;
  if (!failed_fix_note (deliberation, error)
      || !deliberation_load (deliberation, policies_need (input), error))
    return NULL;
  g_autoptr (Plan) plan = policies_decide (input);
  return deliberation_word (deliberation, plan, error);
}

typedef struct
{
  Assessor *assessor;
  Owners *owners;
  Subject subject;
  gboolean awaits_sources;
} PlanRequest;

static gpointer
plan_from_store (Bot *bot, gconstpointer data, GError **error)
{
  const PlanRequest *request = data;
  g_autoptr (GError) problem = NULL;
  g_autoptr (Deliberation) deliberation =
      deliberation_open (bot, request->assessor, request->owners, request->subject, &problem);
  if (deliberation != NULL)
    {
      deliberation->input.awaits_sources = request->awaits_sources;
      return deliberate (deliberation, error);
    }
  if (error_is (problem, ERROR_NOT_FOUND))
    return g_ptr_array_new ();
  g_propagate_error (error, g_steal_pointer (&problem));
  return NULL;
}

/* The actions (Action) that hold for @subject now. */
static GPtrArray *
subject_plan (Bot *bot, Assessor *assessor, Owners *owners, Subject subject, gboolean awaits_sources,
              GError **error)
{
  /* A replay does not know bugs that were filed later. */
  if (subject.bug != 0 && !bot_may_show_bug (bot, subject.bug))
    return g_ptr_array_new ();

  PlanRequest request = { assessor, owners, subject, awaits_sources };
  return with_git_facts (bot, plan_from_store, &request, (GDestroyNotify)g_ptr_array_unref, error);
}

/* One subject that cannot be decided holds up no other. It is named, and what waited for it is withdrawn. */
static gboolean
subject_skip (Bot *bot, Subject subject, const GError *problem, json_object *summary, GError **error)
{
  if (problem->domain != REGBOT_ERROR || error_is (problem, ERROR_TEMPORARY) || store_damage_was_seen ())
    {
      g_propagate_error (error, g_error_copy (problem));
      return FALSE;
    }

  g_autofree char *name = subject.bug != 0 ? g_strdup_printf ("bug %" G_GINT64_FORMAT, subject.bug)
                                           : g_strconcat ("cluster ", subject.cluster, NULL);
  g_autofree char *warning = g_strdup_printf ("nothing is planned for %s: %s", name, problem->message);
  json_append_string (json_get (summary, "warnings") ?: json_put_array (summary, "warnings"), warning);
  g_autoptr (GPtrArray) nothing = g_ptr_array_new ();
  return outbox_withdraw_others (bot, &subject, nothing, error);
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

  if (since > bot->now) /* by a wrong clock, or a replay's */
    since = 0;

  json_object *awaited = json_put_array (summary, "waiting_for");
  gboolean patient = since == 0 || bot->now - since < bot->config->stale_after;
  JSON_FOREACH (source, sources)
    if (patient && json_get (source, "last_success") == NULL
        && !g_str_equal (json_get_string (source, "kind"), SOURCE_TRACKER))
      json_append_string (awaited, json_get_string (source, "name"));
  *out_awaited = json_length (awaited) > 0;
  return !*out_awaited || since != 0 || bot->is_replay
         || store_number_set (bot->store, WAITING_SINCE_KEY, bot->now, error);
}

gboolean
decide_actions (Bot *bot, json_object *summary, GError **error)
{
  gboolean settled = FALSE, awaits_sources = FALSE;
  ClockState clock = { 0 };
  if (!filed_bugs_release (bot, error) || !steady_clock_read (bot, &clock, error)
      || !history_is_settled (bot, &settled, error) || !sources_await (bot, summary, &awaits_sources, error))
    return FALSE;
  json_put_bool (summary, "waiting_for_backfill", !settled);
  if (!settled || clock.has_leaped)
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
      if (g_cancellable_set_error_if_cancelled (bot->cancellable, error))
        return FALSE;

      Subject subject = g_array_index (agenda->subjects, Subject, i);
      g_autoptr (GError) problem = NULL;
      g_autoptr (GPtrArray) plan = subject_plan (bot, assessor, owners, subject, awaits_sources, &problem);
      if (problem == NULL ? !outbox_replan (bot, &subject, plan, error)
                          : !subject_skip (bot, subject, problem, summary, error))
        return FALSE;
    }
  return agenda_finish (bot, agenda, error);
}

gboolean
decide_recheck (Bot *bot, GArray *ids, GError **error)
{
  /* It must see all that a pass sees, wherever the person asks from. */
  Bot as_in_a_pass = *bot;
  as_in_a_pass.capabilities = AS_PASS;
  gboolean has_decided = FALSE;
  if (!agenda_was_ever_finished (bot, &has_decided, error))
    return FALSE;
  if (!has_decided)
    return TRUE;
  g_autoptr (Owners) owners = owners_load (&as_in_a_pass, error);
  if (owners == NULL)
    return FALSE;

  g_autoptr (Assessor) assessor = assessor_new (&as_in_a_pass);
  for (guint i = 0; i < ids->len; i++)
    {
      g_autoptr (Action) action = store_actions_get (bot->store, g_array_index (ids, gint64, i), error);
      if (action == NULL)
        return FALSE;
      if (!action_is_waiting (action) || action->requested_by != NULL || action->kind == ACTION_REPORT)
        continue;

      Subject subject = { action->bug, action->cluster };
      g_autoptr (GPtrArray) plan = subject_plan (&as_in_a_pass, assessor, owners, subject, FALSE, error);
      if (plan == NULL || !outbox_withdraw_others (bot, &subject, plan, error))
        return FALSE;
    }
  return TRUE;
}

Action *
decide_filing (Bot *bot, const char *cluster_id, const char *component, GError **error)
{
  /* The id may be that of a cluster which has been merged since. */
  g_autoptr (Cluster) cluster = store_cluster_get (bot->store, cluster_id, bot->now, error);
  g_autoptr (Owners) owners = cluster != NULL ? owners_load (bot, error) : NULL;
  if (owners == NULL)
    return NULL;
  g_autoptr (Assessor) assessor = assessor_new (bot);
  g_autoptr (Deliberation) deliberation =
      deliberation_open (bot, assessor, owners, (Subject){ 0, cluster->id }, error);
  if (deliberation == NULL || !deliberation_load (deliberation, policy_file.needs, error))
    return NULL;

  g_autoptr (Plan) plan = plan_new (&deliberation->input);
  if (!filing_plan (&deliberation->input, component, plan))
    return fail_null_with (error, ERROR_USAGE,
                           "nothing shows which component owns cluster %s; name one with --component",
                           cluster->id);
  g_autoptr (GPtrArray) actions = deliberation_word (deliberation, plan, error);
  return actions != NULL ? g_ptr_array_steal_index (actions, 0) : NULL;
}
