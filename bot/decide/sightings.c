/* Tells a bug how often CI sees it: at first, when the picture changes, and in a weekly summary. */
#include "bot/decide/policies.h"
#include "bot/decide/told.h"

#define MIN_PAUSE (3 * DAY)
/* One run in a new place may be a stray match. */
#define NEW_VARIANT_RUNS 3

/* A bug that regbot filed has had its first sighting in its description. */
static const Action *
previous_find (const PolicyInput *input)
{
  const Action *previous = input_settled (input, TOPIC_UPDATE, NULL);
  if (previous == NULL)
    previous = input_settled (input, TOPIC_SIGHTING, NULL);
  for (guint i = 0; previous == NULL && i < input->past->len; i++)
    if (((const Action *)input->past->pdata[i])->filed == input->bug->id)
      previous = input->past->pdata[i];
  return previous;
}

gint64
summary_due_since (const PolicyInput *input)
{
  gint64 every = input->config->policy.summary_every;
  if (every == 0 || input->bug == NULL || input->bug->state != BUG_OPEN)
    return 0;
  const Action *previous = previous_find (input);
  if (previous == NULL)
    return 0;

  gint64 last_write = action_time (previous);
  for (guint i = 0; i < input->past->len; i++)
    last_write = MAX (last_write, ((const Action *)input->past->pdata[i])->sent);
  return input->now - last_write >= every ? last_write : 0;
}

static GStrv
new_variants_find (const PolicyInput *input, const Action *previous)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  for (guint i = 0; i < input->variants->len; i++)
    {
      const VariantRuns *variant = &g_array_index (input->variants, VariantRuns, i);
      if (variant->runs >= NEW_VARIANT_RUNS && !told_of_variant (previous, variant->name))
        g_strv_builder_add (names, variant->name);
    }
  return g_strv_builder_end (names);
}

/* FALSE when there is nothing to tell. */
static gboolean
news_find (const PolicyInput *input, const Action *previous, SightingNews *out_news)
{
  g_auto (GStrv) new_variants = new_variants_find (input, previous);
  gboolean turned = !told_of_trend (previous, input->trend);
  /* After a fix, a fall is for policy_fix to report. */
  SightingNews news = { .rose = turned && input->trend == TREND_RISE,
                        .fell = turned && input->trend == TREND_FALL && input->fix == FIX_STATE_NONE };
  if (new_variants[0] == NULL && !news.rose && !news.fell)
    {
      news.summary_since = summary_due_since (input);
      if (news.summary_since == 0 || input->unreported_runs < MAX (input->config->policy.summary_runs, 1))
        return FALSE;
    }
  news.new_variants = g_steal_pointer (&new_variants);
  *out_news = news;
  return TRUE;
}

/* A reopening has shown the failure and its rate already. */
static gboolean
was_just_reopened (const PolicyInput *input)
{
  const Action *reopening = input_settled (input, TOPIC_REOPEN, NULL);
  return reopening != NULL && input->now - action_time (reopening) < WEEK;
}

static gboolean
applies (const PolicyInput *input)
{
  if (!bug_is_open (input->bug) || !input_is_current (input) || was_just_reopened (input)
      || input->fix == FIX_STATE_FIXED || input->fix_seems_to_work)
    return FALSE;
  const Action *previous = previous_find (input);
  return previous == NULL || (previous->state == ACTION_DONE && input->now - previous->sent >= MIN_PAUSE);
}

static void
decide (const PolicyInput *input, Plan *plan)
{
  const Action *previous = previous_find (input);
  SightingNews news = { 0 };
  if (previous != NULL && !news_find (input, previous, &news))
    return;

  g_autofree char *occasion = occasion_after (previous);
  Decision *decision = plan_add (plan, previous != NULL ? TOPIC_UPDATE : TOPIC_SIGHTING, occasion);
  decision->news = news;
  decision->evidence_given = plan_sends (plan, ACTION_NOT_FIXED) != NULL;
  told_note_sighting (decision->action, input, previous);
}

const Policy policy_sightings = { applies, decide, INPUT_SPREAD };
