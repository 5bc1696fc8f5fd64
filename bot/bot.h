/* Everything that a stage or a command works with. A Bot belongs to one thread. */
#pragma once

#include "bot/config/config.h"
#include "bot/model/subject.h"
#include "bot/ports/store.h"
#include "bot/render/templates.h"

#include <gio/gio.h>

typedef enum
{
  SURFACE_TERMINAL,
  SURFACE_CHAT,
  SURFACE_HTTP,
} Surface;

typedef struct
{
  const char *config_path;
  const Config *config; /* NULL, like the store, for a COMMAND_STANDALONE */
  Store *store;
  Templates *templates;

  gint64 now;              /* a long-lived Bot sets it again before each piece of work */
  gboolean clock_is_fixed; /* it stands at @now, in a replay or a test */
  gboolean is_replay;      /* under --now: nothing is sent, deleted or recorded as sent */
  Surface surface;
  const char *actor;         /* borrowed: who is asking, for the audit log */
  GCancellable *cancellable; /* borrowed, or NULL: long work stops between steps once it is cancelled */
  void (*progress) (const char *what, guint done, guint total); /* or NULL */
} Bot;

/* Opens the store. It starts on the terminal's surface, at the real time. @config may be NULL. */
Bot *bot_open (const Config *config, GError **error);
void bot_close (Bot *bot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Bot, bot_close)

/* The time at this moment. Bot.now is the start of the pass, which may be long ago. */
gint64 bot_time_of_day (const Bot *bot);

/* Live mode, and no replay. */
gboolean bot_is_live (const Bot *bot);

/* Tells a waiting person how far the work on @what (a source's name, say) has come. */
void bot_progress (Bot *bot, const char *what, guint done, guint total);

/* Restricted bugs show on the terminal alone, and a replay shows none that was filed later. When in doubt, it
 * is FALSE. */
gboolean bot_may_show_bug (Bot *bot, BugId bug);

/* Takes the numbers of bugs that may not be shown out of @fields, which is from bug_to_json () or NULL. */
void bot_hide_related_bugs (Bot *bot, json_object *fields);
