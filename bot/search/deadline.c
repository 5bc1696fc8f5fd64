#include "bot/search/deadline.h"

#include "bot/util/error.h"

#define MAX_SECONDS 60

Deadline
deadline_start (const Bot *bot)
{
  return (Deadline){ g_get_monotonic_time () + (gint64)MAX_SECONDS * G_USEC_PER_SEC, bot->cancellable };
}

gboolean
deadline_check (const Deadline *deadline, GError **error)
{
  if (g_get_monotonic_time () > deadline->end)
    return fail_with (
        error, ERROR_TOO_LARGE,
        "stopped after %d seconds; put more fixed text in the pattern, or narrow --since or --job",
        MAX_SECONDS);
  return !g_cancellable_set_error_if_cancelled (deadline->cancellable, error);
}
