/* What the bot needs from a bug tracker. A tracker belongs to one thread. */
#pragma once

#include "bot/config/config.h"
#include "bot/model/action.h"
#include "bot/model/site.h"

/* Zero in any member means no condition. */
typedef struct
{
  char *const *products;
  gint64 changed_since; /* inclusive, by the tracker's clock */
  gboolean only_open;
  gboolean only_ids; /* asks for no other field, which a damaged bug may still allow */
  const BugId *ids;  /* at most TRACKER_MAX_IDS */
  guint id_count;
} TrackerQuery;

#define TRACKER_MAX_IDS 250

typedef enum
{
  WRITE_DONE,
  WRITE_REFUSED,  /* nothing changed, and the same write would be refused again */
  WRITE_NOT_MADE, /* nothing changed; try later */
  WRITE_UNKNOWN,  /* it may have taken effect, or may yet */
} WriteOutcome;

typedef struct
{
  const Bug *bug; /* as just read; NULL files a new one */
  const BugEdit *edit;
  const char *text;
  const char *token; /* a new bug's unique name, by which find_filed () knows it */
  Site *site;
} TrackerWrite;

typedef struct
{
  BugId filed;
  char *surprise; /* how the changes that the tracker reports differ from those asked for, or NULL */
} TrackerReceipt;

typedef struct Tracker Tracker;
struct Tracker
{
  /* Proves that requests run as the configured user. With no key they are anonymous. Call it first. */
  gboolean (*log_in) (Tracker *tracker, GError **error);
  gboolean (*read_time) (Tracker *tracker, gint64 *out_time, GError **error);
  Site *(*discover) (Tracker *tracker, GError **error);

  /* The next bugs (Bug) above @after, by number, without comments and history. Only an empty page is the
   * last. Bugs that the bot may not see are left out. */
  GPtrArray *(*search) (Tracker *tracker, const TrackerQuery *query, BugId after, GError **error);

  /* Sets the comments and history of @bugs. One that turns out to be hidden is replaced by an inaccessible
   * one.
   */
  gboolean (*read_details) (Tracker *tracker, GPtrArray *bugs, GError **error);

  /* One whole bug; an inaccessible one if the tracker says that it is hidden or missing. */
  Bug *(*read_bug) (Tracker *tracker, BugId id, GError **error);

  /* The bug filed under @token, or 0. One that the bot may not see gives 0 and @out_hidden. */
  gboolean (*find_filed) (Tracker *tracker, const char *token, BugId *out_id, gboolean *out_hidden,
                          GError **error);

  /* Makes the comment and the edit together or not at all, and never tries twice. Sets @error unless done. */
  WriteOutcome (*write) (Tracker *tracker, const TrackerWrite *write, TrackerReceipt *out_receipt,
                         GError **error);
  void (*free) (Tracker *tracker);

  gsize max_comment_characters;
  gboolean tries_once; /* set it to have no failed read tried again */
  gint64 retry_after;  /* seconds that the server asked to be left alone; from then on, every call fails */
};

/* The configured tracker. Sends nothing yet. */
Tracker *tracker_open (const Config *config, GError **error);

static inline void
tracker_free (Tracker *tracker)
{
  tracker->free (tracker);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Tracker, tracker_free)

/* Whole bugs (Bug) from a file that the tracker exported. */
GPtrArray *tracker_read_export (const Config *config, const char *path, GError **error);

/* The page of bug @id, which the caller frees, or NULL with no server configured. */
char *tracker_bug_url (const Config *config, BugId id);
