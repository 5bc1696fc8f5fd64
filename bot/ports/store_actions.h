/* The outbox's rows. Plan through bot/deliver/outbox.h; read here. */
#pragma once

#include "bot/model/action.h"
#include "bot/ports/store.h"

#define ACTION_STATE_BIT(state) (1U << (state))
#define ACTIONS_WAITING                                                                                      \
  (ACTION_STATE_BIT (ACTION_PLANNED) | ACTION_STATE_BIT (ACTION_PROPOSED)                                    \
   | ACTION_STATE_BIT (ACTION_APPROVED) | ACTION_STATE_BIT (ACTION_HELD))

/* Zero in any member means no condition. */
typedef struct
{
  BugId bug; /* actions on it, and the one that filed it */
  const char *cluster;
  const char *key;
  guint states; /* ACTION_STATE_BIT of each state wanted */
  gint64 sent_since;
} ActionFilter;

/* Actions (Action), oldest first. */
GPtrArray *store_actions_list (Store *store, const ActionFilter *filter, GError **error);

/* ERROR_NOT_FOUND if there is none. */
Action *store_actions_get (Store *store, gint64 id, GError **error);

/* Inserts @action and sets its id, or updates it. */
gboolean store_actions_put (Store *store, Action *action, GError **error);
