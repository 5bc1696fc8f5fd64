/* Keeps the upgrade blocker's keywords in step. Only people decide to block. */
#include "bot/decide/blocker_stage.h"
#include "bot/decide/policies.h"
#include "bot/util/clock.h"

#define NEW_FOR (30 * DAY)

/* A keyword that was ever removed is not put back. */
static void
addition_add (GStrvBuilder *additions, const Bug *bug, const char *keyword)
{
  if (!bug_has_keyword (bug, keyword) && keyword_last_change (bug, keyword, FALSE) == NULL)
    g_strv_builder_add (additions, keyword);
}

/* Plans to add or remove @builder's keywords, if there are any. */
static gboolean
change_plan (Dossier *dossier, ActionKind kind, const char *topic, GStrvBuilder *builder,
             gboolean needs_approval, GError **error)
{
  g_auto (GStrv) keywords = g_strv_builder_end (builder);
  if (keywords[0] == NULL)
    return TRUE;

  g_autoptr (json_object) extra = json_object_new_object ();
  json_put_strings (extra, "keywords", keywords);
  json_put_time (extra, "closed", dossier->bug->state_since);
  g_autofree char *occasion = g_strjoinv (",", keywords);
  Action *action = dossier_plan (dossier, kind, topic, occasion, extra, error);
  if (action == NULL)
    return FALSE;
  *(kind == ACTION_KEYWORDS ? &action->edit.add_keywords : &action->edit.remove_keywords) =
      g_steal_pointer (&keywords);
  action->needs_approval = needs_approval;
  return TRUE;
}

static gboolean
is_new_upgrade_regression (const Dossier *dossier)
{
  const Measurements *measurements = &dossier->assessment->measurements;
  g_auto (GStrv) upgrades = json_get_strings (measurements->scope, VARIANT_UPGRADE);
  return upgrades[0] != NULL && !g_strv_contains ((const char *const *)upgrades, "none")
         && measurements->comparison.regression == REGRESSION_YES
         && measurements->fix.state != FIX_STATE_FIXED && dossier_is_current (dossier)
         && json_get (dossier->view, "ended") == NULL
         && dossier->assessment->first_seen > dossier->bot->now - NEW_FOR;
}

/* Where regbot's own statement takes the bug: to a request while questions are open, and then to a proposal.
 */
static BlockerStage
stage_reached (const Dossier *dossier)
{
  const Action *statement = questionnaire_statement (dossier);
  if (statement == NULL)
    return STAGE_NONE;
  return json_get_bool (statement->facts, "complete") ? STAGE_PROPOSED : STAGE_REQUESTED;
}

static gboolean
stage_tidy (Dossier *dossier, BlockerStage stage, GError **error)
{
  const Bug *bug = dossier->bug;
  const KeywordsConfig *keywords = &dossier->bot->config->tracker.keywords;
  g_autoptr (GStrvBuilder) additions = g_strv_builder_new ();
  addition_add (additions, bug, keywords->upgrades);
  addition_add (additions, bug, keywords->blocker);
  if (stage_reached (dossier) > stage)
    addition_add (additions, bug, blocker_stage_keyword (stage_reached (dossier), keywords));

  /* An earlier stage that was set after the later one is somebody asking again. */
  g_autoptr (GStrvBuilder) removals = g_strv_builder_new ();
  gint64 since = keyword_since (bug, blocker_stage_keyword (stage, keywords));
  for (BlockerStage earlier = STAGE_REQUESTED; earlier < stage; earlier++)
    {
      const char *keyword = blocker_stage_keyword (earlier, keywords);
      if (bug_has_keyword (bug, keyword) && keyword_since (bug, keyword) <= since)
        g_strv_builder_add (removals, keyword);
    }
  return change_plan (dossier, ACTION_KEYWORDS, "keywords", additions, FALSE, error)
         && change_plan (dossier, ACTION_KEYWORD_REMOVAL, "keywords-outdated", removals, FALSE, error);
}

/* A blocked edge stays on record, and so does a keyword that somebody set after closing. */
static gboolean
closed_tidy (Dossier *dossier, BlockerStage stage, GError **error)
{
  const Bug *bug = dossier->bug;
  const Config *config = dossier->bot->config;
  gint64 since =
      MAX (bug->state_since, keyword_since (bug, blocker_stage_keyword (stage, &config->tracker.keywords)));
  if (stage == STAGE_BLOCKED || dossier->bot->now - since < config->policy.unblock_after
      || dossier_plans (dossier, ACTION_REOPEN))
    return TRUE;

  g_autoptr (GStrvBuilder) removals = g_strv_builder_new ();
  for (BlockerStage earlier = STAGE_SUSPECTED; earlier <= stage; earlier++)
    if (bug_has_keyword (bug, blocker_stage_keyword (earlier, &config->tracker.keywords)))
      g_strv_builder_add (removals, blocker_stage_keyword (earlier, &config->tracker.keywords));
  return change_plan (dossier, ACTION_KEYWORD_REMOVAL, "blocker-closed", removals, FALSE, error);
}

gboolean
policy_keywords (Dossier *dossier, GError **error)
{
  const Bug *bug = dossier->bug;
  const KeywordsConfig *keywords = &dossier->bot->config->tracker.keywords;
  BlockerStage stage = blocker_stage (bug, keywords);
  if (stage != STAGE_NONE)
    {
      /* Whoever took the blocker keyword off has ruled, whatever stage was left behind. */
      if (!bug_has_keyword (bug, keywords->blocker)
          && keyword_last_change (bug, keywords->blocker, FALSE) != NULL)
        return TRUE;
      return bug_is_open (bug) ? stage_tidy (dossier, stage, error) : closed_tidy (dossier, stage, error);
    }
  if (!bug_is_open (bug) || !is_new_upgrade_regression (dossier)
      || keyword_last_change (bug, keywords->blocker, FALSE) != NULL
      || dossier_settled (dossier, "blocker", NULL) || dossier_plans (dossier, ACTION_DUPLICATE))
    return TRUE;

  g_autoptr (GStrvBuilder) additions = g_strv_builder_new ();
  addition_add (additions, bug, keywords->blocker);
  addition_add (additions, bug, keywords->upgrades);
  return change_plan (dossier, ACTION_KEYWORDS, "blocker", additions, TRUE, error);
}
