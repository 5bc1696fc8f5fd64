#include "adapters/service/bot_pool.h"
#include "bot/util/clock.h"
#include "bot/util/error.h"

#define WAIT_SECONDS 20

struct BotPool
{
  const Config *config;
  Capabilities capabilities;
  gint64 fixed_now;
  GAsyncQueue *idle; /* of BotLoan, the latest used first: its caches are warm, and the rest may never open */
};

static void
loan_free (gpointer data)
{
  BotLoan *loan = data;
  g_clear_pointer (&loan->bot, bot_close);
  g_free (loan);
}

BotPool *
bot_pool_new (const Config *config, Capabilities capabilities, guint size, gint64 fixed_now)
{
  BotPool *pool = g_new (BotPool, 1);
  *pool = (BotPool){ config, capabilities, fixed_now, g_async_queue_new_full (loan_free) };
  for (guint i = 0; i < size; i++)
    g_async_queue_push (pool->idle, g_memdup2 (&(BotLoan){ pool }, sizeof (BotLoan)));
  return pool;
}

void
bot_pool_free (BotPool *pool)
{
  g_async_queue_unref (pool->idle);
  g_free (pool);
}

BotLoan *
bot_pool_lend (BotPool *pool, const char *actor, GError **error)
{
  g_autoptr (BotLoan) loan = g_async_queue_timeout_pop (pool->idle, WAIT_SECONDS * G_TIME_SPAN_SECOND);
  if (loan == NULL)
    return fail_null_with (error, ERROR_TEMPORARY, "regbot is busy with other requests; try again shortly");
  if (loan->bot == NULL && (loan->bot = bot_open (pool->config, error)) == NULL)
    return NULL;

  loan->bot->capabilities = pool->capabilities;
  loan->bot->clock_is_fixed = pool->fixed_now != 0;
  loan->bot->now = pool->fixed_now != 0 ? pool->fixed_now : clock_now ();
  loan->bot->actor = actor;
  loan->bot->cancellable = g_cancellable_get_current ();
  return g_steal_pointer (&loan);
}

void
bot_loan_end (BotLoan *loan)
{
  g_async_queue_push_front (loan->pool->idle, loan);
}
