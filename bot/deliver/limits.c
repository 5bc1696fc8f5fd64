/* The caps and the flood alarm. */
#include "bot/collect/bugs.h"
#include "bot/collect/steady_clock.h"
#include "bot/deliver/deliver.h"
#include "bot/deliver/eligibility.h"
#include "bot/ports/store_actions.h"
#include "bot/ports/store_audit.h"
#include "bot/ports/store_control.h"
#include "bot/util/clock.h"

#define USUAL_DAYS 14

static gboolean
is_bug_capped (Bot *bot, BugId bug, gboolean *capped, GError **error)
{
  gint64 count = 0;
  if (bug == 0)
    return TRUE;
  if (!store_writes_on_bug (bot->store, bug, bot->now - WEEK, &count, error))
    return FALSE;
  *capped |= count >= bot->config->actions.caps.per_bug;
  return TRUE;
}

static gboolean
find_cap (DeliveryPass *delivery, const Action *action, const char **out_cap, GError **error)
{
  Bot *bot = delivery->bot;
  const CapsConfig *caps = &bot->config->actions.caps;
  gboolean bug_is_capped = FALSE;
  gint64 today = 0;
  ClockState clock = { 0 };
  if (!steady_clock_read (bot, &clock, error) || !is_bug_capped (bot, action->bug, &bug_is_capped, error)
      || !is_bug_capped (bot, action->edit.dupe_of, &bug_is_capped, error)
      || !store_writes_unprompted (bot->store, bot->now - DAY, &today, error))
    return FALSE;

  if (clock.has_leaped)
    *out_cap = "the clock has leaped, and may be wrong";
  else if (bug_is_capped)
    *out_cap = "actions.caps.per_bug is reached";
  else if (today >= caps->per_day)
    *out_cap = "actions.caps.per_day is reached";
  else if (delivery->unprompted_writes >= caps->per_pass)
    *out_cap = "actions.caps.per_pass is reached";
  return TRUE;
}

gboolean
limits_find_hold (DeliveryPass *delivery, const Action *action, gboolean unprompted, const char **out_reason,
                  GError **error)
{
  gboolean is_fresh = TRUE;
  *out_reason = NULL;
  if (action->kind == ACTION_FILE && !mirror_is_fresh (delivery->bot, &is_fresh, error))
    return FALSE;

  if (!is_fresh)
    *out_reason = "the copy of the tracker's bugs is stale or incomplete";
  else if (bug_ids_contain (delivery->busy, action->bug)
           || bug_ids_contain (delivery->busy, action->edit.dupe_of))
    *out_reason = "another write to the bug comes first";
  return *out_reason != NULL || !unprompted || find_cap (delivery, action, out_reason, error);
}

static gboolean
goes_unprompted (const Action *action)
{
  return action->state == ACTION_PLANNED || action->state == ACTION_HELD;
}

/* What earlier passes let through does not count again, or a capped queue would set the alarm off. */
static gint64
count_new_writes (GPtrArray *waiting)
{
  g_autoptr (GHashTable) bugs = g_hash_table_new (g_int64_hash, g_int64_equal);
  gint64 count = 0;
  for (guint i = 0; i < waiting->len; i++)
    {
      Action *action = waiting->pdata[i];
      if (goes_unprompted (action) && !action->vetted)
        count += action->bug == 0 || g_hash_table_add (bugs, &action->bug);
    }
  return count;
}

static gboolean
set_alarm (Bot *bot, const char *alarm, GError **error)
{
  gboolean was_on = FALSE;
  if (!store_brake_is_on (bot->store, BRAKE_ALARM, &was_on, error))
    return FALSE;
  if (alarm == NULL)
    return !was_on || store_brake_lift (bot->store, BRAKE_ALARM, error);
  return store_brake_set (bot->store, BRAKE_ALARM, bot->now, BOT_ACTOR, alarm, error)
         && (was_on
             || store_audit_add (bot->store, &(AuditEntry){ bot->now, BOT_ACTOR, "alarm", .reason = alarm },
                                 error));
}

gboolean
limits_watch_flood (Bot *bot, GPtrArray *waiting, char **out_alarm, GError **error)
{
  const FloodConfig *flood = &bot->config->actions.flood;
  gint64 wanted = count_new_writes (waiting), recent = 0;
  if (!store_writes_unprompted (bot->store, bot->now - USUAL_DAYS * DAY, &recent, error))
    return FALSE;
  gint64 allowed = MAX (flood->minimum, (gint64)(flood->factor * recent / USUAL_DAYS));
  if (wanted > allowed)
    *out_alarm =
        g_strdup_printf ("flood alarm: this pass wants %" G_GINT64_FORMAT " new writes, more than the "
                         "%" G_GINT64_FORMAT " allowed, so it makes none; see `regbot actions`, then "
                         "reject them or run `regbot resume --accept-flood`",
                         wanted, allowed);

  for (guint i = 0; i < waiting->len; i++)
    {
      Action *action = waiting->pdata[i];
      if (!goes_unprompted (action))
        continue;
      if (*out_alarm != NULL)
        action_set_state (action, ACTION_HELD, "the flood alarm is on");
      else
        action->vetted = TRUE;
    }
  return set_alarm (bot, *out_alarm, error);
}
