/* Keeps the upgrade blocker's keywords in step. Only people decide to block. */
#include "bot/decide/blocker_stage.h"
#include "bot/decide/policies.h"
#include "bot/decide/told.h"

#define NEW_FOR (30 * DAY)

/* A keyword that was ever removed is not put back. */
static void
addition_add (GStrvBuilder *additions, const Bug *bug, const char *keyword)
{
  if (!bug_has_keyword (bug, keyword) && keyword_last_change (bug, keyword, FALSE) == NULL)
    g_strv_builder_add (additions, keyword);
}

/* Plans to add or remove @builder's keywords, as @topic has it, if there are any. */
static void
change_plan (Plan *plan, Topic topic, GStrvBuilder *builder)
{
  g_auto (GStrv) keywords = g_strv_builder_end (builder);
  if (keywords[0] == NULL)
    return;

  g_autofree char *occasion = g_strjoinv (",", keywords);
  Action *action = plan_add (plan, topic, occasion)->action;
  if (action->kind == ACTION_KEYWORDS)
    action->edit.add_keywords = g_steal_pointer (&keywords);
  else
    action->edit.remove_keywords = g_steal_pointer (&keywords);
  action->needs_approval = topic == TOPIC_BLOCKER;
}

/* regbot's own statement takes the bug to a request while questions are open, and then to a proposal. */
static BlockerStage
stage_reached (const PolicyInput *input, const Plan *plan)
{
  const Action *statement = questionnaire_statement (input, plan);
  if (statement == NULL)
    return STAGE_NONE;
  return told_every_answer (statement) ? STAGE_PROPOSED : STAGE_REQUESTED;
}

static void
open_blocker_tidy (const PolicyInput *input, BlockerStage stage, Plan *plan)
{
  const Bug *bug = input->bug;
  const KeywordsConfig *keywords = &input->config->tracker.keywords;
  g_autoptr (GStrvBuilder) additions = g_strv_builder_new ();
  addition_add (additions, bug, keywords->upgrades);
  addition_add (additions, bug, keywords->blocker);
  BlockerStage reached = stage_reached (input, plan);
  if (reached > stage)
    addition_add (additions, bug, blocker_stage_keyword (reached, keywords));
  change_plan (plan, TOPIC_KEYWORDS, additions);

  /* An earlier stage that was set after the later one is somebody asking again. */
  g_autoptr (GStrvBuilder) removals = g_strv_builder_new ();
  gint64 since = keyword_since (bug, blocker_stage_keyword (stage, keywords));
  for (BlockerStage earlier = STAGE_REQUESTED; earlier < stage; earlier++)
    {
      const char *keyword = blocker_stage_keyword (earlier, keywords);
      if (bug_has_keyword (bug, keyword) && keyword_since (bug, keyword) <= since)
        g_strv_builder_add (removals, keyword);
    }
  change_plan (plan, TOPIC_KEYWORDS_OUTDATED, removals);
}

/* A blocked edge stays on record, and so does a keyword that somebody set after closing. */
static void
closed_blocker_tidy (const PolicyInput *input, BlockerStage stage, Plan *plan)
{
  const Bug *bug = input->bug;
  const KeywordsConfig *keywords = &input->config->tracker.keywords;
  gint64 since = MAX (bug->state_since, keyword_since (bug, blocker_stage_keyword (stage, keywords)));
  if (stage == STAGE_BLOCKED || input->now - since < input->config->policy.unblock_after
      || plan_find (plan, ACTION_REOPEN))
    return;

  g_autoptr (GStrvBuilder) removals = g_strv_builder_new ();
  for (BlockerStage earlier = STAGE_SUSPECTED; earlier <= stage; earlier++)
    if (bug_has_keyword (bug, blocker_stage_keyword (earlier, keywords)))
      g_strv_builder_add (removals, blocker_stage_keyword (earlier, keywords));
  change_plan (plan, TOPIC_BLOCKER_CLOSED, removals);
}

static gboolean
is_new_upgrade_regression (const PolicyInput *input)
{
  return input->strikes_only_upgrades && input->regression == REGRESSION_YES && input->fix != FIX_STATE_FIXED
         && input_is_current (input) && !input->has_ended && input->first_counted > input->now - NEW_FOR;
}

static void
blocker_suggest (const PolicyInput *input, Plan *plan)
{
  if (!is_new_upgrade_regression (input) || input_settled (input, TOPIC_BLOCKER, NULL)
      || plan_find (plan, ACTION_DUPLICATE))
    return;

  g_autoptr (GStrvBuilder) additions = g_strv_builder_new ();
  addition_add (additions, input->bug, input->config->tracker.keywords.blocker);
  addition_add (additions, input->bug, input->config->tracker.keywords.upgrades);
  change_plan (plan, TOPIC_BLOCKER, additions);
}

/* Whoever took the blocker keyword off has ruled, whatever stage was left behind. */
static gboolean
applies (const PolicyInput *input)
{
  const char *blocker = input->config->tracker.keywords.blocker;
  return bug_has_keyword (input->bug, blocker) || keyword_last_change (input->bug, blocker, FALSE) == NULL;
}

static void
decide (const PolicyInput *input, Plan *plan)
{
  BlockerStage stage = blocker_stage (input->bug, &input->config->tracker.keywords);
  gboolean is_open = bug_is_open (input->bug);
  if (stage == STAGE_NONE && is_open)
    blocker_suggest (input, plan);
  else if (is_open)
    open_blocker_tidy (input, stage, plan);
  else if (stage != STAGE_NONE)
    closed_blocker_tidy (input, stage, plan);
}

const Policy policy_keywords = { applies, decide, .needs_sources = TRUE };
