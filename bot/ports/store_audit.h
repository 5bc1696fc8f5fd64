/* The audit log: who changed what, and why. Retention does not touch it. */
#pragma once

#include "bot/model/subject.h"
#include "bot/ports/store.h"
#include "bot/util/json.h"

typedef struct
{
  gint64 time;
  const char *actor;    /* Bot.actor, or "regbot" for what it did unprompted */
  const char *event;    /* one word, such as "write", "approve" or "link" */
  BugId bug;            /* or 0 */
  gint64 action;        /* or 0 */
  const char *reason;   /* one line, or NULL */
  json_object *details; /* borrowed, or NULL */
} AuditEntry;

/* Call it inside the transaction that makes the change. */
gboolean store_audit_add (Store *store, const AuditEntry *entry, GError **error);

/* The newest @limit entries since @since, newest first, about @bug unless that is 0:
 * [{time, actor, event, bug, action, reason, details}]. */
json_object *store_audit_list (Store *store, BugId bug, gint64 since, gint64 limit, GError **error);
