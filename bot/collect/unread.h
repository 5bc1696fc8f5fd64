/* The items that a pass over one source cannot read: bugs, runs, jobs, tags, files.
 *
 * Such an item holds up no other, and is tried again in every pass. It fails the first two passes, since the
 * fault may be brief and the picture is incomplete without it. After that it is a warning, and keeps its
 * source from showing as ok, until it is read, its source drops it, or a person dismisses it. */
#pragma once

#include "bot/bot.h"

/* With this many unread items the fault is the source's, and every pass fails. */
#define UNREAD_LIMIT 20

/* A bug's item is this and its number. */
#define UNREAD_BUG_PREFIX "bug "

typedef struct Unread Unread;

/* Starts a pass. @kind and @name are as in store_source_report (), and must outlast the result. */
Unread *unread_open (Bot *bot, const char *kind, const char *name, GError **error);
void unread_free (Unread *unread);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Unread, unread_free)

/* What earlier passes left: an object from each item to its row of store_unread_list (), in that order. */
json_object *unread_known (const Unread *unread);

/* Notes that @item could not be read, or with a NULL @fault that it could. */
void unread_note (Unread *unread, const char *item, const GError *fault);

/* The same for a fault that waiting will not mend, such as a malformed file. It fails no pass. */
void unread_note_lasting (Unread *unread, const char *item, const GError *fault);

/* Says that the pass left some items untried, so a known item that was not noted is not gone. */
void unread_note_cut_short (Unread *unread);

/* Stores what was noted and the source's health, and adds to the `warnings` of @summary. @failure is that of
 * the source as a whole, or NULL. Sets @out_failure if the pass counts as failed; @error is the store's. */
gboolean unread_conclude (Unread *unread, const GError *failure, json_object *summary, GError **out_failure,
                          GError **error);

/* The number of the bug that a @row of store_unread_list () is about, or 0. */
BugId unread_bug (json_object *row);
