/* The stage that deletes runs older than `retention`, in short transactions, and gives their space back. */
#include "bot/ports/store_collect.h"
#include "bot/stages.h"
#include "bot/util/clock.h"

#define RUNS_AT_ONCE 50
#define BYTES_AT_ONCE (8 << 20)

/* Lets a waiting writer have the lock. */
#define PAUSE_MICROSECONDS 2000

static gboolean
delete_runs (Bot *bot, gint64 cutoff, gint64 *out_deleted, GError **error)
{
  for (gint64 count = RUNS_AT_ONCE; count == RUNS_AT_ONCE && !g_cancellable_is_cancelled (bot->cancellable);)
    {
      if (*out_deleted > 0)
        g_usleep (PAUSE_MICROSECONDS);
      if (!store_runs_delete (bot->store, cutoff, RUNS_AT_ONCE, &count, error))
        return FALSE;
      *out_deleted += count;
    }
  return *out_deleted == 0 || store_runs_tidy (bot->store, cutoff, error);
}

static gboolean
give_space_back (Bot *bot, gint64 *out_freed, GError **error)
{
  for (gint64 bytes = BYTES_AT_ONCE;
       bytes == BYTES_AT_ONCE && !g_cancellable_is_cancelled (bot->cancellable);)
    {
      if (!store_shrink (bot->store, BYTES_AT_ONCE, &bytes, error))
        return FALSE;
      *out_freed += bytes;
    }
  return TRUE;
}

gboolean
retain (Bot *bot, json_object *summary, GError **error)
{
  gint64 cutoff = MIN (bot->now, clock_now ()) - bot->config->retention;
  gint64 deleted = 0;
  gint64 freed = 0;
  gboolean done = bot->config->retention == 0 || bot->is_replay
                  || (delete_runs (bot, cutoff, &deleted, error)
                      && (deleted == 0 || give_space_back (bot, &freed, error)));
  json_put_int (summary, "deleted", deleted);
  json_put_int (summary, "freed_bytes", freed);
  return done;
}
