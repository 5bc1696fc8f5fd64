/* Everything that a stage or a command works with. A Bot belongs to one thread. */
#pragma once

#include "bot/config/config.h"
#include "bot/model/git_query.h"
#include "bot/model/subject.h"
#include "bot/ports/store.h"
#include "bot/render/templates.h"

#include <gio/gio.h>

/* What a Bot may do for whoever it works for. */
typedef enum
{
  CAN_SEE_RESTRICTED = 1 << 0, /* bugs that not everyone may read */
  CAN_FETCH = 1 << 1,          /* keep its own work waiting for a git server */
  CAN_READ_FILES = 1 << 2,     /* use paths on this machine, and the commands that look after it */

  AS_VISITOR = 0,               /* pages, the API, chat, and whatever is passed on to people */
  AS_PASS = CAN_SEE_RESTRICTED, /* the service's own stages */
  AS_OPERATOR = AS_PASS | CAN_FETCH | CAN_READ_FILES, /* the terminal */
} Capabilities;

typedef struct
{
  const char *config_path;
  const Config *config; /* NULL, like the store, for a COMMAND_STANDALONE */
  Store *store;
  Templates *templates;

  gint64 now;              /* a long-lived Bot sets it again before each piece of work */
  gboolean clock_is_fixed; /* it stands at @now, in a replay or a test */
  gboolean is_replay;      /* under --now: nothing is sent, deleted or recorded as sent */
  Capabilities capabilities;
  const char *actor;         /* borrowed: who is asking, for the audit log */
  GCancellable *cancellable; /* borrowed, or NULL: long work stops between steps once it is cancelled */
  void (*progress) (const char *what, guint done, guint total); /* or NULL */
  GitQueries *git_queries; /* what measuring lacks; NULL outside with_git_facts () */
} Bot;

/* Opens the store. It starts AS_OPERATOR, at the real time. @config may be NULL. */
Bot *bot_open (const Config *config, GError **error);
void bot_close (Bot *bot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Bot, bot_close)

gboolean bot_can (const Bot *bot, Capabilities needed);

/* The time at this moment. Bot.now is the start of the pass, which may be long ago. */
gint64 bot_time_of_day (const Bot *bot);

/* Live mode, and no replay. */
gboolean bot_is_live (const Bot *bot);

/* Tells a waiting person how far the work on @what (a source's name, say) has come. */
void bot_progress (Bot *bot, const char *what, guint done, guint total);

/* The one rule for who sees a bug: a restricted or unknown one needs CAN_SEE_RESTRICTED, and a replay shows
 * none that was filed later. */
gboolean bot_may_show_bug (Bot *bot, BugId bug);
