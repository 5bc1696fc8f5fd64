/* Which stored decisions a change to the bugs, the settings or people's links could overturn. */
#include "bot/match/bugs/index.h"
#include "bot/match/corrections/corrections.h"
#include "bot/match/state.h"
#include "bot/match/symptom.h"
#include "bot/ports/store_bug_index.h"
#include "bot/ports/store_bugs.h"
#include "bot/ports/store_symptoms.h"
#include "bot/text/digest.h"

#define KEY_METHOD "match.method"
#define SCAN_PAGE 500
#define MAX_FOLLOWED_BUGS 300 /* changed ones whose terms are held at once */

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

typedef struct
{
  GHashTable *terms; /* of the changed bugs */
  GArray *selected;
} Reach;

static void
select_if_reached (gint64 id, const guint32 *keys, gsize count, gpointer data)
{
  Reach *reach = data;
  if (keys_reach (keys, count, reach->terms))
    g_array_append_val (reach->selected, id);
}

typedef struct
{
  Matcher *matcher;
  GArray *bugs;
} Searches;

static gboolean
is_searched_for (const MatchQuery *query, gpointer data)
{
  Searches *searches = data;
  return matcher_search_finds (searches->matcher, query, searches->bugs);
}

static gboolean
select_for_searches (Triage *triage, GArray *changed, GArray *selected, GError **error)
{
  g_autoptr (GPtrArray) links = store_bug_searches (triage->bot->store, error);
  if (links == NULL)
    return FALSE;
  gboolean has_any = FALSE;
  for (guint i = 0; i < links->len; i++)
    has_any |= bug_ids_contain (changed, ((const SearchLink *)links->pdata[i])->bug);
  if (!has_any)
    return TRUE;
  g_autoptr (Matcher) matcher = matcher_open (triage->bot, NULL, NULL, error);
  return matcher != NULL
         && select_symptoms (triage->bot->store, is_searched_for, &(Searches){ matcher, changed }, selected,
                             error);
}

/* Finds the @symptoms that the @changed bugs could now link, and the @runs that had no room for such a line.
 */
static gboolean
select_for_bugs (Triage *triage, GArray *changed, GArray *symptoms, GArray *runs, GError **error)
{
  Store *store = triage->bot->store;
  gboolean any_decided = FALSE;
  if (changed->len > 0 && !store_symptoms_any_decided (store, &any_decided, error))
    return FALSE;

  for (guint first = 0; any_decided && first < changed->len; first += MAX_FOLLOWED_BUGS)
    {
      g_autoptr (GHashTable) terms = g_hash_table_new (NULL, NULL);
      for (guint i = first; i < MIN (first + MAX_FOLLOWED_BUGS, changed->len); i++)
        {
          g_autoptr (GArray) own = store_bug_terms (store, g_array_index (changed, BugId, i), error);
          if (own == NULL)
            return FALSE;
          for (guint k = 0; k < own->len; k++)
            g_hash_table_add (terms, GUINT_TO_POINTER (g_array_index (own, guint32, k)));
        }
      if (!store_symptom_keys_walk (store, select_if_reached, &(Reach){ terms, symptoms }, error)
          || !store_surplus_keys_walk (store, select_if_reached, &(Reach){ terms, runs }, error))
        return FALSE;
    }
  return !any_decided || select_for_searches (triage, changed, symptoms, error);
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
  g_autoptr (GArray) unread = g_array_new (FALSE, FALSE, sizeof (RunId));
  if (!find_changed_bugs (triage->bot, stale, digests, changed, error)
      || !bug_index_update (triage->bot, error)
      || !select_for_bugs (triage, changed, selected, unread, error))
    return FALSE;

  /* A correction's bug may have become a duplicate. */
  triage->last_correction = -1;
  gboolean was_stale = FALSE;
  g_autoptr (Transaction) transaction = store_begin (store, error);
  return transaction != NULL && store_symptoms_undecide (store, selected, error)
         && store_runs_reread (store, unread, error) && store_bug_changes (store, digests, changed, error)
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
  GPtrArray *corrections;
  gint64 after;
} NewCorrections;

static gboolean
has_new_phrase (const MatchQuery *query, gpointer data)
{
  const NewCorrections *new_corrections = data;
  return corrections_reach (new_corrections->corrections, new_corrections->after, query->test, query->text);
}

static gboolean
rescore_corrections (Triage *triage, GError **error)
{
  Store *store = triage->bot->store;
  NewCorrections new_corrections = { triage->corrections };
  if (!store_number_get (store, KEY_CORRECTION, &new_corrections.after, error))
    return FALSE;
  if (new_corrections.after >= triage->last_correction)
    return TRUE;

  g_autoptr (GArray) selected = g_array_new (FALSE, FALSE, sizeof (SymptomId));
  if (!select_symptoms (store, has_new_phrase, &new_corrections, selected, error))
    return FALSE;
  g_autoptr (Transaction) transaction = store_begin (store, error);
  return transaction != NULL && store_symptoms_undecide (store, selected, error)
         && store_number_set (store, KEY_CORRECTION, triage->last_correction, error)
         && store_commit (transaction, error);
}

gboolean
rescore_changes (Triage *triage, GError **error)
{
  return rescore_method (triage, error) && rescore_bugs (triage, triage->bug_revision, error)
         && rescore_corrections (triage, error);
}
