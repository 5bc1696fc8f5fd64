/* Sending, for the files of bot/deliver/. The stage itself, deliver_outbox, is in outbox.h. */
#pragma once

#include "bot/bot.h"
#include "bot/ports/store_control.h"
#include "bot/ports/tracker.h"

/* One go at the outbox, under the SendLock. */
typedef struct
{
  Bot *bot;
  Tracker *tracker; /* NULL until it is needed */
  Site *site;
  GArray *busy; /* BugId: written to in this go, or with a write whose outcome is unknown */
  gint64 writes, unprompted_writes;
  int lost_in_a_row; /* the latest writes, whose outcome is unknown */
  json_object *warnings;
} DeliveryPass;

/* ERROR_TEMPORARY if another sender keeps the lock for some seconds. */
SendLock *deliver_wait_for_lock (Bot *bot, GError **error);

/* Counts the bugs that @action touches as busy. */
void delivery_mark_busy (DeliveryPass *delivery, const Action *action);

/* Sends what people have approved or asked for, if the mode and the brakes allow. Gives the actions @ids
 * (gint64) as JSON, each with `ok` and, if it still waits, the reason in `note`. */
json_object *deliver_now (Bot *bot, GArray *ids, GError **error);

/* Reads the bug of the @due actions (Action) again, and makes one write of those that still hold. */
gboolean write_send (DeliveryPass *delivery, GPtrArray *due, GError **error);

/* Finds out whether an action in ACTION_SENDING arrived. One that did not goes back to waiting, once the
 * server can no longer be working on it. */
gboolean write_settle (DeliveryPass *delivery, Action *action, GError **error);

/* Why a write to @action's bug has to wait, or NULL. Caps count only if @unprompted. */
gboolean limits_find_hold (DeliveryPass *delivery, const Action *action, gboolean unprompted,
                           const char **out_reason, GError **error);

/* Sets or lifts the flood alarm for the @waiting actions (Action). Under an alarm it holds them all, and
 * gives its message, which the caller frees. */
gboolean limits_watch_flood (Bot *bot, GPtrArray *waiting, char **out_alarm, GError **error);
