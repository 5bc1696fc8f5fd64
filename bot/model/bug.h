/* A bug, in terms that fit any tracker. No string or list in it is NULL; what is unknown is empty. */
#pragma once

#include "bot/model/subject.h"
#include "bot/util/json.h"

typedef enum
{
  BUG_OPEN,       /* no fix has merged */
  BUG_FIX_MERGED, /* open: a fix merged and awaits testing */
  BUG_VERIFIED,   /* open: people confirmed the fix, which awaits its release */
  BUG_FIXED,      /* closed as fixed */
  BUG_DUPLICATE,  /* closed in favour of dupe_of */
  BUG_DECLINED,   /* closed without a fix */
} BugState;

/* The fields whose changes are kept. */
typedef enum
{
  BUG_FIELD_COMPONENT,
  BUG_FIELD_ASSIGNEE,
  BUG_FIELD_STATUS,
  BUG_FIELD_RESOLUTION,
  BUG_FIELD_KEYWORD,  /* one change for each keyword, in @added or @removed */
  BUG_FIELD_NEEDINFO, /* one change for each request; the value is the person asked, or "anyone" */
  BUG_FIELD_COUNT
} BugField;

/* A public comment. Private ones never get this far. */
typedef struct
{
  gint64 number; /* 0 is the description */
  char *author;
  gboolean by_bot; /* written through regbot's account */
  gint64 created;
  char *text; /* valid UTF-8, with LF line ends */
} BugComment;

typedef struct
{
  gint64 time;
  char *author;
  gboolean by_bot;
  BugField field;
  char *removed, *added;
} BugChange;

typedef struct
{
  BugId id;
  gint64 revision;     /* the store's counter when this bug last changed */
  gboolean accessible; /* FALSE when it is hidden from the bot or deleted: restricted, closed, with no text */
  gboolean restricted; /* not everyone may read it */
  gboolean opted_out;  /* its whiteboard says [no-regbot] */
  char *summary, *product, *component, *assignee, *reporter;
  char *version;        /* where it was found */
  char *target_release; /* where it is to be fixed, such as 4.6.0 or 4.5.z */
  BugState state;
  char *status, *resolution; /* the tracker's own words, for showing */
  BugId dupe_of, clone_of;
  gint64 created, changed;
  gint64 state_since; /* when it entered @state: for a closed bug, when it was closed */
  GStrv keywords;
  GStrv needinfo;              /* people with an open request for information */
  GStrv pull_requests;         /* URLs in its link fields */
  GArray *depends_on, *blocks; /* BugId */
  GPtrArray *comments;         /* BugComment, oldest first */
  GPtrArray *history;          /* BugChange, oldest first */
} Bug;

/* An inaccessible bug, of which only the number is known. */
Bug *bug_new_inaccessible (BugId id);
void bug_free (Bug *bug);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Bug, bug_free)

/* The fields without comments and history, and back. Missing members are empty. */
json_object *bug_to_json (const Bug *bug);
Bug *bug_from_json (json_object *fields);

/* These copy their strings; NULL counts as empty. */
void bug_add_comment (Bug *bug, const BugComment *comment);
void bug_add_change (Bug *bug, const BugChange *change);

gboolean bug_is_open (const Bug *bug);

/* In any letter case. */
gboolean bug_has_keyword (const Bug *bug, const char *keyword);

/* Whether one is a clone of the other or depends on it, or both are clones of a third. */
gboolean bug_is_related (const Bug *bug, const Bug *other);

/* "open", "fix-merged", "verified", "fixed", "duplicate" or "declined". */
const char *bug_state_name (BugState state);

/* "component", "assignee", "status", "resolution", "keyword" or "needinfo". */
const char *bug_field_name (BugField field);
BugField bug_field_from_name (const char *name);

/* Lists of BugId. A NULL @array counts as empty. */
GArray *bug_ids_from_json (json_object *array);
gboolean bug_ids_contain (const GArray *ids, BugId id);

/* The member of @names that is @name in any letter case, as trackers compare keywords and logins; or NULL. */
const char *names_find (char *const *names, const char *name);
