/* The mirror: the stored copy of the tracker's bugs. */
#pragma once

#include "bot/model/bug.h"
#include "bot/model/site.h"
#include "bot/ports/store.h"

/* How much of a bug to load. Parts left out are empty lists. */
typedef enum
{
  BUG_FIELDS_ONLY = 0,
  BUG_WITH_COMMENTS = 1 << 0,
  BUG_WITH_HISTORY = 1 << 1,
  BUG_WHOLE = BUG_WITH_COMMENTS | BUG_WITH_HISTORY,
} BugParts;

/* Zero in any member means no condition. */
typedef struct
{
  gint64 after_revision; /* changed since then, also by becoming inaccessible */
  gboolean with_inaccessible;
  gboolean only_open;
  gint64 closed_since; /* open, or closed at this time or later */
  const char *keyword;
  BugId dupe_of;
} BugFilter;

/* ERROR_NOT_FOUND for a bug that was never stored. */
Bug *store_bugs_get (Store *store, BugId id, BugParts parts, GError **error);

/* Whether the bug is stored and not restricted. FALSE on an error too. */
gboolean store_bugs_is_public (Store *store, BugId id);

/* Bugs (Bug) by number. For comments of very many bugs, list the fields and get each bug in turn. */
GPtrArray *store_bugs_list (Store *store, const BugFilter *filter, BugParts parts, GError **error);

/* A counter that rises with every change to any bug. 0 while the mirror is empty. */
gboolean store_bugs_revision (Store *store, gint64 *out_revision, GError **error);

/* The end of @id's chain of duplicates, as far as it is stored and accessible; @id if it is no duplicate. */
gboolean store_bugs_original (Store *store, BugId id, BugId *out_original, GError **error);

/* Stores @bugs (whole Bug) in one transaction. @read_at is the tracker's time before they were read, or 0.
 * A bug that is the same as before keeps its revision; the others are added to @changed, if given. */
gboolean store_bugs_put (Store *store, GPtrArray *bugs, gint64 read_at, gint64 *changed, GError **error);

/* Whether @bug is stored with the same time of change, and was read at least @margin after that time. */
gboolean store_bugs_is_current (Store *store, const Bug *bug, gint64 margin, gboolean *out_current,
                                GError **error);

/* Up to @limit numbers (BugId) of accessible bugs above @after, in order. */
GArray *store_bugs_ids (Store *store, BugId after, gint64 limit, GError **error);

/* Numbers (BugId) that are not stored, though a duplicate names them or an open bug of @products depends
 * on them. Only bugs that changed after @after_revision are looked at. */
GArray *store_bugs_missing (Store *store, char *const *products, gint64 after_revision, GError **error);

/* How far the mirror is. To ask whether it can be trusted, use mirror_is_fresh () in bot/collect/bugs.h. */
typedef struct
{
  char *scope;          /* the server and products that @started is about */
  gint64 started;       /* the tracker's time at the start of the last complete sync */
  gint64 completed;     /* the bot's time at the last complete sync or import */
  gboolean interrupted; /* a later sync failed */
  BugId rechecked;      /* known bugs are checked in turns; this was the last */
  gint64 revision;      /* the bugs' revision after the last complete sync */
  gint64 discovered;    /* the tracker's time when its site was last discovered */
} MirrorState;

void mirror_state_clear (MirrorState *state);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MirrorState, mirror_state_clear)

gboolean store_mirror_get (Store *store, MirrorState *out_state, GError **error);
gboolean store_mirror_put (Store *store, const MirrorState *state, GError **error);

Site *store_site_get (Store *store, GError **error);
gboolean store_site_put (Store *store, Site *site, GError **error);
