/* The first half of a pass: which builds are due. */
#include "bot/collect/pass.h"

#include "bot/util/clock.h"
#include "bot/util/error.h"

/* How long after it got its id a build may first show in a listing. */
#define LATE_APPEARANCE DAY

static void
listing_free (gpointer data)
{
  Listing *listing = data;
  g_free (listing->name);
  g_clear_pointer (&listing->known, g_hash_table_unref);
  g_clear_pointer (&listing->builds, g_ptr_array_unref);
  g_array_unref (listing->due);
  g_clear_error (&listing->error);
  g_free (listing);
}

int
pass_weigh_old_build (const Pass *pass, const BuildState *state)
{
  /* Looking at a local build costs next to nothing, so a folder need not be in order. */
  if (!pass->is_remote)
    return 0;
  return state->started != 0 && state->started < pass->since - pass->ci->timeout ? OLD_BUILDS_TO_STOP : 1;
}

/* A job with less than a page of builds is listed whole. A busier one resumes shortly before the last pass,
 * or before the oldest build that is still open, so that its requests do not grow with its history. */
static CiWindow
choose_window (const Pass *pass, const Listing *listing, guint page_size)
{
  CiWindow window = { pass->since - pass->ci->timeout };
  gint64 resume = MIN (listing->state.covered_until, pass->bot->now) - LATE_APPEARANCE;
  gboolean times_known = FALSE;
  guint in_window = 0;
  GHashTableIter each;
  g_hash_table_iter_init (&each, listing->known);
  for (const BuildState *state; g_hash_table_iter_next (&each, NULL, (gpointer *)&state);)
    {
      times_known |= state->started != 0;
      if (state->finished != 0 && state->finished <= pass->since)
        continue;
      in_window++;
      if (state->check_at != CHECK_NEVER && (state->started == 0 || state->started >= window.since))
        resume = MIN (resume, state->started);
    }

  gboolean is_covered = listing->state.covered_until != 0 && listing->state.covered_from <= pass->since;
  if (times_known && is_covered)
    window.resume = in_window < page_size / 2 ? window.since : MAX (resume, window.since);
  return window;
}

static void
list_on_worker (CiSource *source, gpointer task)
{
  Listing *listing = task;
  listing->builds = source->list_builds (source, listing->name, listing->window, &listing->error);
}

/* Keeps the builds that are new, or whose time to be looked at again has come. */
static void
choose_due (const Pass *pass, Listing *listing)
{
  g_autoptr (GPtrArray) listed = listing->builds;
  listing->builds = ci_builds_new ();
  int old_builds = 0;
  for (guint i = 0; i < listed->len && old_builds < OLD_BUILDS_TO_STOP; i++)
    {
      CiBuild *build = listed->pdata[i];
      const BuildState *state = g_hash_table_lookup (listing->known, build->key);
      if (state != NULL && state->finished != 0 && state->finished <= pass->since)
        old_builds += pass_weigh_old_build (pass, state);
      else if (state == NULL || state->faults > 0
               || (state->check_at != CHECK_NEVER && state->check_at <= pass->bot->now))
        {
          DueBuild due = { build, state ? *state : (BuildState){ 0 } };
          g_array_append_val (listing->due, due);
          g_ptr_array_add (listing->builds, g_steal_pointer (&listed->pdata[i]));
        }
    }
}

static gboolean
take_listing (Pass *pass)
{
  Listing *listing = workers_take (pass->workers);
  if (listing == NULL)
    return FALSE;

  gboolean is_news = json_get (unread_known (pass->unread), listing->name) == NULL;
  pass_note (pass, listing->name, listing->error, is_news);
  if (listing->builds != NULL)
    choose_due (pass, listing);
  g_clear_pointer (&listing->known, g_hash_table_unref);
  return TRUE;
}

static gboolean
start_listings (Pass *pass, GPtrArray *listings, GError **error)
{
  guint page_size = workers_source (pass->workers)->page_size;
  for (guint i = 0; i < listings->len && pass_goes_on (pass); i++)
    {
      Listing *listing = listings->pdata[i];
      listing->known = store_builds_get (pass->bot->store, listing->state.id, error);
      if (listing->known == NULL)
        return FALSE;
      listing->window = choose_window (pass, listing, page_size);
      workers_start (pass->workers, list_on_worker, listing);
      if (workers_are_busy (pass->workers))
        take_listing (pass);
    }
  return TRUE;
}

static GPtrArray *
load_listings (Pass *pass, GPtrArray *names, GError **error)
{
  g_autoptr (GPtrArray) listings = g_ptr_array_new_with_free_func (listing_free);
  g_autoptr (Transaction) transaction = store_begin (pass->bot->store, error);
  for (guint i = 0; transaction != NULL && i < names->len; i++)
    {
      Listing *listing = g_new0 (Listing, 1);
      listing->name = g_strdup (names->pdata[i]);
      listing->due = g_array_new (FALSE, FALSE, sizeof (DueBuild));
      g_ptr_array_add (listings, listing);
      if (!store_listing_get (pass->bot->store, pass->ci->name, listing->name, &listing->state, error))
        return NULL;
    }
  return transaction != NULL && store_commit (transaction, error) ? g_steal_pointer (&listings) : NULL;
}

GPtrArray *
pass_list (Pass *pass, GError **error)
{
  CiSource *source = workers_source (pass->workers);
  g_autoptr (json_object) unlisted = json_object_new_object ();
  g_autoptr (GPtrArray) names = source->list_jobs (source, unlisted, error);
  json_object_object_foreach (unlisted, folder, reason)
    {
      g_autoptr (GError) fault =
          g_error_new_literal (REGBOT_ERROR, ERROR_FAILED, json_object_get_string (reason));
      pass_note (pass, folder, fault, FALSE);
      if (names != NULL && names->len == 0)
        return fail_null (error, "%s", fault->message);
    }

  g_autoptr (GPtrArray) listings = names ? load_listings (pass, names, error) : NULL;
  gboolean started = listings != NULL && start_listings (pass, listings, error);
  while (take_listing (pass))
    continue;
  return started ? g_steal_pointer (&listings) : NULL;
}

gboolean
pass_record_coverage (Pass *pass, GPtrArray *listings, GError **error)
{
  /* Only a server's listing is ever cut short. */
  if (!pass->is_remote)
    return TRUE;

  g_autoptr (Transaction) transaction = store_begin (pass->bot->store, error);
  for (guint i = 0; transaction != NULL && i < listings->len; i++)
    {
      const Listing *listing = listings->pdata[i];
      ListingState state = { listing->state.id, pass->since, pass->bot->now };
      gboolean is_covered = listing->builds != NULL && listing->faults_in_a_row < FAULTS_TO_LEAVE_JOB;
      if (is_covered && !store_listing_set (pass->bot->store, &state, error))
        return FALSE;
    }
  return transaction != NULL && store_commit (transaction, error);
}
