#include "bot/collect/steady_clock.h"

#include "bot/util/clock.h"

#define SEEN_KEY "clock.seen"
#define CONFIRMED_KEY "clock.confirmed"

#define CONFIRMED_AFTER DAY
/* With frequent passes, the confirmed time is up to two days old. */
#define STEADY_WITHIN (3 * DAY)
#define LEAP (90 * DAY)

typedef struct
{
  gint64 seen;      /* the time of a recent pass */
  gint64 confirmed; /* that of an earlier one, which a pass at least a day later has followed */
  gboolean moved;   /* they differ from what is stored */
} Marks;

static gboolean
marks_read (Bot *bot, Marks *marks, GError **error)
{
  if (!store_number_get (bot->store, SEEN_KEY, &marks->seen, error)
      || !store_number_get (bot->store, CONFIRMED_KEY, &marks->confirmed, error))
    return FALSE;

  marks->moved = ABS (bot->now - marks->seen) >= CONFIRMED_AFTER;
  if (marks->moved && bot->now > marks->seen)
    marks->confirmed = marks->seen;
  if (marks->moved)
    marks->seen = bot->now;
  return TRUE;
}

gboolean
steady_clock_read (Bot *bot, ClockState *out_state, GError **error)
{
  Marks marks = { .confirmed = bot->now };
  if (!bot->is_replay && !marks_read (bot, &marks, error))
    return FALSE;

  gint64 ahead = bot->now - marks.confirmed;
  *out_state = (ClockState){ .safe_time = ahead > STEADY_WITHIN ? marks.confirmed : bot->now,
                             .is_steady = ABS (ahead) <= STEADY_WITHIN,
                             .has_leaped = ahead > LEAP };
  return TRUE;
}

gboolean
steady_clock_record (Bot *bot, GError **error)
{
  Marks marks = { 0 };
  if (!bot->is_replay && !marks_read (bot, &marks, error))
    return FALSE;
  if (!marks.moved)
    return TRUE;

  g_autoptr (Transaction) transaction = store_begin (bot->store, error);
  return transaction != NULL && store_number_set (bot->store, SEEN_KEY, marks.seen, error)
         && store_number_set (bot->store, CONFIRMED_KEY, marks.confirmed, error)
         && store_commit (transaction, error);
}
