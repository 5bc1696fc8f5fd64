/* The stage that deletes runs older than `retention`, in short transactions, and gives their space back. */
#include "bot/collect/retain.h"
#include "bot/collect/steady_clock.h"
#include "bot/ports/store_collect.h"
#include "bot/util/clock.h"
#include "bot/util/error.h"

#define RUNS_AT_ONCE 50
#define BYTES_AT_ONCE (8 << 20)
/* Giving space back takes as much for a moment. */
#define BYTES_AT_ONCE_WHEN_FULL (256 << 10)

/* Lets a waiting writer have the lock. */
#define PAUSE_MICROSECONDS 2000

typedef struct
{
  Bot *bot;
  gint64 cutoff;
  gboolean disk_is_full;
  gint64 deleted, freed;
} Expiry;

static gboolean
give_space_back (Expiry *expiry, GError **error)
{
  gint64 step = expiry->disk_is_full ? BYTES_AT_ONCE_WHEN_FULL : BYTES_AT_ONCE;
  for (gint64 bytes = step; bytes == step && !g_cancellable_is_cancelled (expiry->bot->cancellable);)
    {
      if (!store_shrink (expiry->bot->store, step, &bytes, error))
        return FALSE;
      expiry->freed += bytes;
    }
  return TRUE;
}

/* On a full disk it starts with one run, and each batch makes room for a larger one. */
static gboolean
delete_runs (Expiry *expiry, GError **error)
{
  Bot *bot = expiry->bot;
  int batch = expiry->disk_is_full ? 1 : RUNS_AT_ONCE;
  while (!g_cancellable_is_cancelled (bot->cancellable))
    {
      gint64 count = 0;
      if (!store_runs_delete (bot->store, expiry->cutoff, batch, &count, error))
        return FALSE;
      expiry->deleted += count;
      if (expiry->disk_is_full && !give_space_back (expiry, error))
        return FALSE;
      if (count < batch)
        break;
      batch = MIN (batch + 1, RUNS_AT_ONCE);
      g_usleep (PAUSE_MICROSECONDS);
    }
  return TRUE;
}

static gboolean
expire (Expiry *expiry, GError **error)
{
  Bot *bot = expiry->bot;
  if (bot->config->retention != 0 && !delete_runs (expiry, error))
    return FALSE;
  if (expiry->deleted > 0
      && (!store_runs_tidy (bot->store, expiry->cutoff, error) || !give_space_back (expiry, error)))
    return FALSE;
  return steady_clock_record (bot, error);
}

static gboolean
expire_even_when_full (Expiry *expiry, GError **error)
{
  g_autoptr (GError) failure = NULL;
  gboolean done = expire (expiry, &failure);
  if (error_is (failure, ERROR_TEMPORARY))
    {
      expiry->disk_is_full = TRUE;
      store_reserve_spend (expiry->bot->store);
      done = expire (expiry, error);
    }
  else if (!done)
    g_propagate_error (error, g_steal_pointer (&failure));
  store_reserve_fill (expiry->bot->store);
  return done;
}

static void
warn_of_leap (const ClockState *clock, json_object *summary)
{
  g_autofree char *last = time_format (clock->safe_time);
  g_autofree char *warning =
      g_strdup_printf ("the clock has leaped from %s. In case it is wrong, regbot waits a day before it "
                       "deletes the runs that expired since, decides or reports",
                       last);
  json_append_string (json_put_array (summary, "warnings"), warning);
}

gboolean
retain (Bot *bot, json_object *summary, GError **error)
{
  ClockState clock = { 0 };
  if (!steady_clock_read (bot, &clock, error))
    return FALSE;

  Expiry expiry = { bot, clock.safe_time - bot->config->retention };
  gboolean done = bot->is_replay || expire_even_when_full (&expiry, error);
  json_put_int (summary, "deleted", expiry.deleted);
  json_put_int (summary, "freed_bytes", expiry.freed);
  if (clock.has_leaped)
    warn_of_leap (&clock, summary);
  return done;
}
