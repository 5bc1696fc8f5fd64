/* Files a bug for a lasting cluster. */
#include "bot/decide/policies.h"
#include "bot/decide/told.h"
#include "bot/text/random_words.h"
#include "bot/util/text.h"

#define STILL_FAILING (3 * DAY)
#define NEAR_MISSES_NAMED 3
#define MAX_SUMMARY 200

static void
near_misses_name (const PolicyInput *input, Action *action)
{
  for (guint i = 0; i < input->near_misses->len && action->mentions->len < NEAR_MISSES_NAMED; i++)
    {
      const Bug *bug = input->near_misses->pdata[i];
      if (!bug->restricted)
        g_array_append_val (action->mentions, bug->id);
    }
}

/* A cluster is filed once. Only after that was rejected or undone can a person ask for it anew. */
static char *
key_choose (const PolicyInput *input)
{
  const Action *earlier = input_settled (input, TOPIC_FILE, NULL);
  if (earlier == NULL)
    return topic_key (TOPIC_FILE, input->subject, NULL);
  if (earlier->state != ACTION_REJECTED && earlier->state != ACTION_UNDONE)
    return g_strdup (earlier->key);
  g_autofree char *occasion = occasion_after (earlier);
  return topic_key (TOPIC_FILE, input->subject, occasion);
}

gboolean
filing_plan (const PolicyInput *input, const char *component, Plan *plan)
{
  Ownership ownership = ownership_weigh (&input->owner_evidence, OWNER_OF_NEW_BUG);
  if (component == NULL)
    component = ownership.owner ?: input->config->policy.file_component;
  if (component == NULL)
    return FALSE;

  Decision *decision = plan_add (plan, TOPIC_FILE, NULL);
  decision->ownership = ownership;
  Action *action = decision->action;
  g_free (action->key);
  action->key = key_choose (input);
  g_autofree char *title = random_words_redact (input->cluster->title);
  action->edit.summary = text_shorten (title, MAX_SUMMARY);
  action->edit.component = g_strdup (component);
  action->edit.version = g_strdup (input->release);
  action->needs_approval = input->near_misses->len > 0;
  near_misses_name (input, action);
  told_note_sighting (action, input, NULL);
  return TRUE;
}

static gboolean
is_lasting (const PolicyInput *input)
{
  const PolicyConfig *policy = &input->config->policy;
  return input->total.matched >= policy->file_runs
         && input->last_counted - input->first_counted >= policy->file_after
         && input->last_counted >= input->now - STILL_FAILING && !input->has_ended;
}

static gboolean
applies (const PolicyInput *input)
{
  const Cluster *cluster = input->cluster;
  gboolean was_merged = !g_str_equal (cluster->id, input->subject.cluster);
  return !was_merged && cluster->mark == NULL && !input->is_wrapper && is_lasting (input)
         && input->tracker_is_fresh && !input_settled (input, TOPIC_FILE, NULL);
}

/* A cluster that nobody owns stays in `clusters`, for a person to file. */
static void
decide (const PolicyInput *input, Plan *plan)
{
  filing_plan (input, NULL, plan);
}

const Policy policy_file = { applies, decide, INPUT_OWNER_EVIDENCE | INPUT_NEAR_MISSES | INPUT_SPREAD,
                             .needs_sources = TRUE };
