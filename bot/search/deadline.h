/* A limit on how long a person waits for a search or a backtest. */
#pragma once

#include "bot/bot.h"

typedef struct
{
  gint64 end; /* on the monotonic clock */
  GCancellable *cancellable;
} Deadline;

Deadline deadline_start (const Bot *bot);

/* Fails once the time is up or the Bot is cancelled. */
gboolean deadline_check (const Deadline *deadline, GError **error);
