#include "bot/announce/news.h"
#include "bot/collect/backfill.h"
#include "bot/collect/freshness.h"
#include "bot/collect/git_facts.h"
#include "bot/deliver/eligibility.h"
#include "bot/facts/subject_facts.h"
#include "bot/ports/store_actions.h"
#include "bot/ports/store_control.h"
#include "bot/ports/store_links.h"
#include "bot/util/clock.h"

/* A regression is news while it still costs runs. */
#define REGRESSION_WINDOW (3 * DAY)
/* Conclusions near a threshold come and go, and are told once all the same. */
#define QUIET_BEFORE_REPEAT (30 * DAY)

static void
news_add (json_object *news, const char *kind, const char *key, gint64 quiet, json_object *facts)
{
  json_object *item = json_append_object (news);
  json_put_string (item, "kind", kind);
  json_put_string (item, "key", key);
  json_put_int (item, "quiet", quiet);
  json_put (item, "facts", json_object_get (facts));
}

static gboolean
alarm_add (Bot *bot, json_object *news, GError **error)
{
  g_autoptr (json_object) control = store_control_status (bot->store, bot->now, error);
  json_object *alarm = json_get (control, BRAKE_ALARM);
  if (alarm != NULL)
    news_add (news, "alarm", json_get_string (alarm, "since"), 0, alarm);
  return control != NULL;
}

static gboolean
stale_sources_add (Bot *bot, gint64 polling_since, json_object *news, GError **error)
{
  /* After downtime every source is stale until its first poll, and that is no news. */
  gboolean had_time = bot->now - polling_since > bot->config->stale_after;
  g_autoptr (json_object) sources = sources_freshness (bot, error);
  JSON_FOREACH (source, sources)
    if (json_get_bool (source, "stale")
        && (had_time || json_get_time (source, "last_attempt") >= polling_since))
      {
        g_autofree char *key =
            g_strjoin (" ", json_get_string (source, "kind"), json_get_string (source, "name"),
                       json_get_string (source, "last_success"), NULL);
        news_add (news, "stale", key, QUIET_BEFORE_REPEAT, source);
      }
  return sources != NULL;
}

typedef struct
{
  Assessor *assessor;
  Subject subject;
} NewsSubject;

static gpointer
assess (G_GNUC_UNUSED Bot *bot, gconstpointer data, GError **error)
{
  const NewsSubject *each = data;
  return assessor_assess (each->assessor, each->subject, NULL, error);
}

static gboolean
regression_add (Bot *bot, Assessor *assessor, Subject subject, json_object *news, GError **error)
{
  g_autoptr (Assessment) assessment = with_git_facts (bot, assess, &(NewsSubject){ assessor, subject },
                                                      (GDestroyNotify)assessment_free, error);
  if (assessment == NULL)
    return FALSE;
  if (assessment->measurements.comparison.regression != REGRESSION_YES
      || assessment->measurements.fix.state != FIX_STATE_NONE)
    return TRUE;

  g_autoptr (json_object) facts = subject_facts (bot, assessment, error);
  g_autofree char *key = g_strdup_printf ("%" G_GINT64_FORMAT " %s %s", subject.bug,
                                          subject.cluster ? subject.cluster : "", assessment->release);
  if (facts != NULL && json_get (facts, "mark") == NULL && json_get (facts, "ended") == NULL)
    news_add (news, "regression", key, QUIET_BEFORE_REPEAT, facts);
  return facts != NULL;
}

static gboolean
regressions_add (Bot *bot, gboolean of_bugs, json_object *news, GError **error)
{
  LinkFilter recent = { .since = bot->now - REGRESSION_WINDOW, .until = bot->now };
  g_autoptr (Assessor) assessor = assessor_new (bot);
  g_autoptr (GPtrArray) tallies = store_subjects_rank (bot->store, of_bugs, &recent, error);
  for (guint i = 0; tallies != NULL && i < tallies->len; i++)
    {
      Subject subject = ((const SubjectTally *)tallies->pdata[i])->subject;
      if (g_cancellable_set_error_if_cancelled (bot->cancellable, error)
          || ((!of_bugs || bot_may_show_bug (bot, subject.bug))
              && !regression_add (bot, assessor, subject, news, error)))
        return FALSE;
    }
  return tallies != NULL;
}

static gboolean
proposals_add (Bot *bot, json_object *news, GError **error)
{
  ActionFilter proposed = { .states = ACTION_STATE_BIT (ACTION_PROPOSED) };
  g_autoptr (GPtrArray) actions = store_actions_list (bot->store, &proposed, error);
  for (guint i = 0; actions != NULL && i < actions->len; i++)
    {
      const Action *action = actions->pdata[i];
      g_autoptr (json_object) facts = action_to_json (action);
      if (!action->from_replay && eligibility_may_show (bot, action))
        news_add (news, "proposal", action->key, QUIET_BEFORE_REPEAT, facts);
    }
  return actions != NULL;
}

json_object *
news_gather (const Bot *bot, gint64 polling_since, GError **error)
{
  Bot in_chat = *bot;
  in_chat.capabilities = AS_VISITOR;
  g_autoptr (json_object) news = json_object_new_array ();
  gboolean settled = FALSE;
  if (!alarm_add (&in_chat, news, error) || !stale_sources_add (&in_chat, polling_since, news, error)
      || !proposals_add (&in_chat, news, error) || !history_is_settled (&in_chat, &settled, error))
    return NULL;
  if (settled
      && (!regressions_add (&in_chat, TRUE, news, error) || !regressions_add (&in_chat, FALSE, news, error)))
    return NULL;
  return g_steal_pointer (&news);
}
