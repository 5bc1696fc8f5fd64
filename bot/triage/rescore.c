/* Which stored decisions a change to the bugs, the settings or people's links could overturn. */
#include "bot/ports/store_bugs.h"
#include "bot/ports/store_symptoms.h"
#include "bot/triage/digest.h"
#include "bot/triage/state.h"
#include "bot/triage/verdicts.h"

#define KEY_METHOD "triage.method"
#define SCAN_PAGE 500

static void
digest_number (MatchedBug *matched, gint64 number)
{
  matched->digest = digest_pair (matched->digest, number);
}

static void
digest_whether_past (MatchedBug *matched, gint64 time, gint64 now)
{
  digest_number (matched, time <= now);
  if (time > now && (matched->due == 0 || time < matched->due))
    matched->due = time;
}

/* Most changes to a bug, the bot's own comments among them, leave this as it was. */
static MatchedBug
digest_bug (Bot *bot, const Bug *bug)
{
  MatchedBug matched = { .bug = bug->id };
  const gint64 facts[] = { bug->accessible,
                           bug->restricted,
                           bug_is_open (bug),
                           bug->dupe_of,
                           bug->clone_of,
                           digest_line (bug->summary),
                           digest_line (bug->target_release),
                           digest_line (bug->version) };
  for (guint i = 0; i < G_N_ELEMENTS (facts); i++)
    digest_number (&matched, facts[i]);
  for (guint i = 0; i < bug->depends_on->len; i++)
    digest_number (&matched, g_array_index (bug->depends_on, BugId, i));

  gint64 horizon = bot->clock_is_fixed ? bot->now : G_MAXINT64;
  digest_whether_past (&matched, bug->created, horizon);
  if (!bug_is_open (bug))
    digest_whether_past (&matched, bug->state_since + bot->config->matching.closed_within + 1, bot->now);
  for (guint i = 0; i < bug->comments->len; i++)
    {
      const BugComment *comment = bug->comments->pdata[i];
      if (comment->by_bot)
        continue;
      digest_number (&matched, digest_line (comment->text));
      digest_whether_past (&matched, comment->created, horizon);
    }
  return matched;
}

/* Fills @digests with a MatchedBug for each of @stale, and @changed with the BugIds whose digest differs. */
static gboolean
find_changed_bugs (Bot *bot, GArray *stale, GArray *digests, GArray *changed, GError **error)
{
  for (guint i = 0; i < stale->len; i++)
    {
      gint64 before = 0;
      g_autoptr (Bug) bug =
          store_bugs_get (bot->store, g_array_index (stale, BugId, i), BUG_WITH_COMMENTS, error);
      if (bug == NULL || !store_matched_bug_digest (bot->store, bug->id, &before, error))
        return FALSE;

      MatchedBug matched = digest_bug (bot, bug);
      g_array_append_val (digests, matched);
      if (matched.digest == before)
        continue;

      /* Its original gains or loses its text. */
      const BugId affected[] = { bug->id, bug->dupe_of, bug->clone_of };
      for (guint k = 0; k < G_N_ELEMENTS (affected); k++)
        if (affected[k] != 0)
          g_array_append_val (changed, affected[k]);
    }
  return TRUE;
}

typedef gboolean (*QueryTest) (const MatchQuery *query, gpointer data);

static gboolean
select_symptoms (Store *store, QueryTest test, gpointer data, GArray *selected, GError **error)
{
  for (SymptomId after = 0;;)
    {
      g_autoptr (GPtrArray) page = store_symptoms_list (store, after, SCAN_PAGE, error);
      if (page == NULL || page->len == 0)
        return page != NULL;
      for (guint i = 0; i < page->len; i++)
        {
          const Symptom *symptom = page->pdata[i];
          if (test (&(MatchQuery){ symptom->test, symptom->sample }, data))
            g_array_append_val (selected, symptom->id);
          after = symptom->id;
        }
    }
}

static gboolean
is_in_reach (const MatchQuery *query, gpointer reach)
{
  return match_reach_covers (reach, query);
}

static gboolean
select_for_bugs (Triage *triage, GArray *changed, GArray *selected, GError **error)
{
  gboolean any_decided = FALSE;
  if (changed->len > 0 && !store_symptoms_any_decided (triage->bot->store, &any_decided, error))
    return FALSE;
  if (!any_decided)
    return TRUE;

  Matcher *matcher = triage_matcher (triage, error);
  if (matcher == NULL)
    return FALSE;
  g_autoptr (MatchReach) reach = match_reach_new (matcher, &g_array_index (changed, BugId, 0), changed->len);
  return select_symptoms (triage->bot->store, is_in_reach, reach, selected, error);
}

static gboolean
store_bug_changes (Store *store, GArray *digests, GArray *changed, GError **error)
{
  for (guint i = 0; i < changed->len; i++)
    if (!store_symptoms_undecide_bug (store, g_array_index (changed, BugId, i), error))
      return FALSE;
  for (guint i = 0; i < digests->len; i++)
    if (!store_matched_bug_put (store, &g_array_index (digests, MatchedBug, i), error))
      return FALSE;
  return TRUE;
}

static gboolean
rescore_bugs (Triage *triage, gint64 since_revision, GError **error)
{
  Store *store = triage->bot->store;
  gint64 revision = 0;
  if (!store_bugs_revision (store, &revision, error))
    return FALSE;
  g_autoptr (GArray) stale = store_matched_bugs_stale (store, since_revision, triage->bot->now, error);
  if (stale == NULL || stale->len == 0)
    return stale != NULL;

  g_autoptr (GArray) digests = g_array_new (FALSE, FALSE, sizeof (MatchedBug));
  g_autoptr (GArray) changed = g_array_new (FALSE, FALSE, sizeof (BugId));
  g_autoptr (GArray) selected = g_array_new (FALSE, FALSE, sizeof (SymptomId));
  if (!find_changed_bugs (triage->bot, stale, digests, changed, error)
      || !select_for_bugs (triage, changed, selected, error))
    return FALSE;

  /* The matcher is up to date, but a verdict's bug may have become a duplicate. */
  triage->bug_revision = revision;
  triage->last_verdict = -1;
  gboolean was_stale = FALSE;
  g_autoptr (Transaction) transaction = store_begin (store, error);
  return transaction != NULL && store_symptoms_undecide (store, selected, error)
         && store_bug_changes (store, digests, changed, error)
         && store_number_set (store, KEY_BUG_REVISION, revision, error)
         && triage_refresh (triage, &was_stale, error) && store_commit (transaction, error);
}

/* Another release of regbot, or other settings, may decide anything differently. */
static gboolean
rescore_method (Triage *triage, GError **error)
{
  Store *store = triage->bot->store;
  const MatchingConfig *config = &triage->bot->config->matching;
  g_autofree char *method = g_strdup_printf ("%s %" G_GINT64_FORMAT " %d", REGBOT_VERSION,
                                             config->closed_within, (int)(config->link_confidence * 1e6));
  g_autofree char *stored = NULL;
  if (!store_value_get (store, KEY_METHOD, &stored, error))
    return FALSE;
  if (g_strcmp0 (stored, method) == 0)
    return TRUE;

  triage->bug_revision = 0; /* to work out afresh when each closed bug drops out */
  g_autoptr (Transaction) transaction = store_begin (store, error);
  return transaction != NULL && store_symptoms_undecide_all (store, error)
         && store_number_set (store, KEY_BUG_REVISION, 0, error)
         && store_value_set (store, KEY_METHOD, method, error) && store_commit (transaction, error);
}

typedef struct
{
  GPtrArray *verdicts;
  gint64 after;
} NewVerdicts;

static gboolean
has_new_phrase (const MatchQuery *query, gpointer data)
{
  const NewVerdicts *new_verdicts = data;
  return verdicts_reach (new_verdicts->verdicts, new_verdicts->after, query);
}

static gboolean
rescore_verdicts (Triage *triage, GError **error)
{
  Store *store = triage->bot->store;
  NewVerdicts new_verdicts = { triage->verdicts };
  if (!store_number_get (store, KEY_VERDICT, &new_verdicts.after, error))
    return FALSE;
  if (new_verdicts.after >= triage->last_verdict)
    return TRUE;

  g_autoptr (GArray) selected = g_array_new (FALSE, FALSE, sizeof (SymptomId));
  if (!select_symptoms (store, has_new_phrase, &new_verdicts, selected, error))
    return FALSE;
  g_autoptr (Transaction) transaction = store_begin (store, error);
  return transaction != NULL && store_symptoms_undecide (store, selected, error)
         && store_number_set (store, KEY_VERDICT, triage->last_verdict, error)
         && store_commit (transaction, error);
}

gboolean
rescore_changes (Triage *triage, GError **error)
{
  return rescore_method (triage, error) && rescore_bugs (triage, triage->bug_revision, error)
         && rescore_verdicts (triage, error);
}
