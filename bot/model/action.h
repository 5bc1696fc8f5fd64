/* One thing to do in the tracker, from its planning to its end. An action owns its strings. */
#pragma once

#include "bot/model/bug.h"

typedef enum
{
  ACTION_COMMENT,
  ACTION_IMPACT,
  ACTION_REASSIGN,
  ACTION_DUPLICATE,
  ACTION_REOPEN,
  ACTION_VERIFIED,
  ACTION_NOT_FIXED,
  ACTION_FILE,
  ACTION_KEYWORDS,
  ACTION_KEYWORD_REMOVAL,
  ACTION_NEEDINFO,
  ACTION_REPORT,
  ACTION_UNDO, /* only ever asked for by a person */
  ACTION_KIND_COUNT
} ActionKind;

typedef enum
{
  ACTION_PLANNED,  /* goes out with the next live pass */
  ACTION_PROPOSED, /* waits for a person */
  ACTION_APPROVED, /* a person approved it or asked for it; caps do not apply */
  ACTION_HELD,     /* a cap or the flood alarm holds it back */
  ACTION_SENDING,  /* sent, with the outcome not yet known */
  ACTION_DONE,
  ACTION_FAILED,    /* the tracker refused it; approving it tries again */
  ACTION_REJECTED,  /* final */
  ACTION_UNDONE,    /* final */
  ACTION_DROPPED,   /* the bug changed before it was sent; planning it again revives it */
  ACTION_WITHDRAWN, /* no longer planned; planning it again revives it */
  ACTION_STATE_COUNT
} ActionState;

/* Changes to a bug's fields. NULL, 0 and FALSE change nothing. */
typedef struct
{
  char *component; /* also resets the assignee, unless one is given */
  char *assignee;
  gboolean reopen; /* to the site's reopen status, from a closed one or one that awaits testing */
  char *status, *resolution;
  BugId dupe_of;
  GStrv add_keywords, remove_keywords; /* those that the site lacks are skipped */
  char *needinfo; /* whom to ask; skipped if already asked or the site has no such flag */
  char *clear_needinfo;
  /* Only for a new bug, with @component and @add_keywords. @product defaults to the first configured one,
   * and @version becomes the nearest that the product has. */
  char *summary, *product, *version;
} BugEdit;

/* For Action.watched. */
#define WATCH(field) (1U << (field))

typedef struct
{
  /* Set by the planner. */
  char *key; /* names the conclusion, such as "reassign:1002". One key is carried out once, ever. */
  ActionKind kind;
  BugId bug;     /* 0 for ACTION_FILE */
  char *cluster; /* or NULL */
  char *reason;  /* one line, for the list and the audit log */
  char *text;    /* the comment, or a new bug's description. NULL posts @reason. */
  BugEdit edit;
  json_object *facts;      /* anything that a later pass wants to compare with, or NULL */
  gboolean needs_approval; /* even if its kind is auto */
  GArray *mentions;        /* BugId of other bugs that @text names; it is dropped if one is restricted */
  guint watched; /* It is dropped if one of these fields changes before it is sent. The fields that it edits,
                  * and whether the bug is open, are always watched. */

  /* Kept by the outbox. */
  gint64 id;
  ActionState state;
  char *note;         /* why it is in this state, or NULL */
  char *requested_by; /* who asked for it by hand, or NULL */
  char *approved_by;
  gboolean from_dry_run; /* so it waits for approval in live mode */
  gboolean from_replay;  /* so it is never sent, and a real pass takes its place */
  gboolean vetted;       /* it has passed the flood alarm */
  gboolean alone;        /* a write that it shared was refused */
  gint64 undoes;         /* the id of another action */
  gint64 planned, sent;
  gint64 write;        /* the id of the first action in the comment that carried it */
  gint64 attempts;     /* writes that never arrived */
  BugId filed;         /* the bug that ACTION_FILE made */
  json_object *before; /* the bug's fields when it was planned; once it is sent, just before that */
} Action;

/* Copies @key. */
Action *action_new (ActionKind kind, BugId bug, const char *key);

/* A new action with the members that a planner sets. */
Action *action_copy_plan (const Action *action);
void action_free (Action *action);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Action, action_free)

/* As in configuration and JSON: "not-fixed", "keyword-removal", "proposed". */
const char *action_kind_name (ActionKind kind);
const char *action_state_name (ActionState state);
gboolean action_kind_parse (const char *name, ActionKind *out_kind, GError **error);
gboolean action_state_parse (const char *name, ActionState *out_state, GError **error);

/* Planned, proposed, approved or held. */
gboolean action_is_waiting (const Action *action);

/* Copies @note, which may be NULL. */
void action_set_state (Action *action, ActionState state, const char *note);

/* As `actions --json` lists it. `target` comes from the edit: the component, or the original's number. */
json_object *action_to_json (const Action *action);

void bug_edit_clear (BugEdit *edit);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BugEdit, bug_edit_clear)

/* Only the members that are set, and back. */
json_object *bug_edit_to_json (const BugEdit *edit);
void bug_edit_from_json (json_object *members, BugEdit *out_edit);

gboolean bug_edit_is_empty (const BugEdit *edit);
