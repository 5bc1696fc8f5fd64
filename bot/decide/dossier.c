#include "bot/decide/dossier.h"

#include "bot/ports/store_actions.h"
#include "bot/ports/store_bugs.h"
#include "bot/ports/store_links.h"
#include "bot/ports/store_runs.h"
#include "bot/util/clock.h"

#define LINKS_EXAMINED 200
#define CURRENT_FOR (2 * WEEK)

static gboolean
evidence_add (Dossier *dossier, GError **error)
{
  if (dossier->links->len == 0)
    return TRUE;

  const Link *latest = dossier->links->pdata[0];
  g_autoptr (Run) run = store_run_get (dossier->bot->store, latest->run, error);
  if (run == NULL)
    return FALSE;

  dossier->last_seen = run->finished;
  json_put (dossier->view, "latest", run_to_json (run));
  json_object *evidence = link_to_json (latest);
  json_put (dossier->view, "evidence", evidence);
  /* A duplicate or clone that the quote came from may be restricted, so only the bug's own is pointed to. */
  gboolean own =
      latest->origin == LINK_TEXT && latest->quote != NULL && latest->quoted_in == dossier->subject.bug;
  json_put_bool (evidence, "in_summary", own && latest->comment < 0);
  json_put_bool (evidence, "in_description", own && latest->comment == 0);
  json_put_bool (evidence, "in_comment", own && latest->comment > 0);
  json_put_bool (evidence, "in_relative", !own && latest->origin == LINK_TEXT && dossier->bug != NULL);
  return TRUE;
}

Dossier *
dossier_load (Bot *bot, Assessor *assessor, Owners *owners, Subject subject, GError **error)
{
  g_autoptr (Dossier) dossier = g_new (Dossier, 1);
  *dossier = (Dossier){ bot, assessor, owners, subject,
                        .plan = g_ptr_array_new_with_free_func ((GDestroyNotify)action_free) };
  if (subject.bug != 0)
    dossier->bug = store_bugs_get (bot->store, subject.bug, BUG_WITH_HISTORY, error);
  else
    dossier->cluster = store_cluster_get (bot->store, subject.cluster, bot->now, error);
  if (dossier->bug == NULL && dossier->cluster == NULL)
    return NULL;

  dossier->assessment = assessor_assess (assessor, subject, NULL, error);
  dossier->view = dossier->assessment ? assessment_to_json (bot, dossier->assessment, error) : NULL;
  if (dossier->view == NULL)
    return NULL;
  dossier->links = store_subject_links (bot->store, subject,
                                        &(LinkFilter){ .until = bot->now, .limit = LINKS_EXAMINED }, error);
  if (dossier->links == NULL || !evidence_add (dossier, error))
    return NULL;
  dossier->past = store_actions_list (bot->store, &(ActionFilter){ subject.bug, subject.cluster }, error);
  if (dossier->past == NULL)
    return NULL;

  json_put_string (dossier->view, "summary", dossier->bug ? dossier->bug->summary : dossier->cluster->title);
  json_put_string (dossier->view, "component", dossier->bug ? dossier->bug->component : NULL);
  json_put_string (dossier->view, "dashboard_url", bot->config->http.public_url);
  return g_steal_pointer (&dossier);
}

void
dossier_free (Dossier *dossier)
{
  g_clear_pointer (&dossier->bug, bug_free);
  g_clear_pointer (&dossier->cluster, cluster_free);
  g_clear_pointer (&dossier->assessment, assessment_free);
  g_clear_pointer (&dossier->links, g_ptr_array_unref);
  g_clear_pointer (&dossier->past, g_ptr_array_unref);
  g_ptr_array_unref (dossier->plan);
  json_object_put (dossier->view);
  g_free (dossier);
}

static char *
key_new (const Dossier *dossier, const char *topic, const char *occasion)
{
  g_autofree char *bug = g_strdup_printf ("%" G_GINT64_FORMAT, dossier->subject.bug);
  return g_strjoin (":", topic, dossier->bug ? bug : dossier->subject.cluster, occasion ? occasion : "",
                    NULL);
}

Action *
dossier_plan (Dossier *dossier, ActionKind kind, const char *topic, const char *occasion, json_object *extra,
              GError **error)
{
  g_autoptr (json_object) view = json_object_new_object ();
  json_merge (view, dossier->view);
  json_merge (view, extra);
  g_autofree char *name = g_strconcat ("actions/", topic, NULL);
  g_autofree char *words = templates_render (dossier->bot->templates, name, view, escape_line, error);
  if (words == NULL)
    return NULL;

  g_autofree char *key = key_new (dossier, topic, occasion);
  Action *action = action_new (kind, dossier->subject.bug, key);
  gsize first_line = strcspn (words, "\r\n");
  action->cluster = g_strdup (dossier->subject.cluster);
  action->reason = g_strndup (words, first_line);
  action->text = g_strstrip (g_strdup (words + first_line));
  g_ptr_array_add (dossier->plan, action);
  return action;
}

const Action *
dossier_settled (const Dossier *dossier, const char *topic, const char *occasion)
{
  g_autofree char *key = key_new (dossier, topic, occasion);
  for (guint i = dossier->past->len; i > 0; i--)
    {
      const Action *action = dossier->past->pdata[i - 1];
      gboolean over =
          !action_is_waiting (action) && action->state != ACTION_DROPPED && action->state != ACTION_WITHDRAWN;
      if (over && action->key != NULL
          && (occasion ? g_str_equal (action->key, key) : g_str_has_prefix (action->key, key)))
        return action;
    }
  return NULL;
}

gint64
action_time (const Action *action)
{
  return action->sent != 0 ? action->sent : action->planned;
}

char *
occasion_after (const Action *previous)
{
  return previous ? g_strdup_printf ("after-%" G_GINT64_FORMAT, previous->id) : g_strdup ("first");
}

const Action *
dossier_plans (const Dossier *dossier, ActionKind kind)
{
  for (guint i = 0; i < dossier->plan->len; i++)
    if (((const Action *)dossier->plan->pdata[i])->kind == kind)
      return dossier->plan->pdata[i];
  return NULL;
}

const Action *
dossier_sends (const Dossier *dossier, ActionKind kind)
{
  const Action *action = dossier_plans (dossier, kind);
  gboolean automatic = dossier->bot->config->actions.autonomy[kind] == AUTONOMY_AUTO;
  return action != NULL && automatic && !action->needs_approval ? action : NULL;
}

gboolean
dossier_is_current (const Dossier *dossier)
{
  return dossier->last_seen > dossier->bot->now - CURRENT_FOR;
}
