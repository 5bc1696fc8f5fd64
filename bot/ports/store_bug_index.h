/* The stored index of the bugs' text. Call whatever writes inside a transaction. What is returned belongs to
 * the caller. A term is a guint32. */
#pragma once

#include "bot/model/indexed_bug.h"
#include "bot/ports/store.h"

/* Up to @limit BugIds that have changed since they were indexed. */
GArray *store_bug_index_stale (Store *store, int limit, GError **error);

/* The digest that was given with the bug's terms, or 0. */
gboolean store_bug_index_digest (Store *store, BugId bug, gint64 *out_digest, GError **error);

/* Notes that @bug is indexed as of its @revision. With negative IndexedBug.lines, the count stays. */
gboolean store_bug_index_put (Store *store, const IndexedBug *bug, gint64 revision, GError **error);

/* Replaces the bug's @terms, which are sorted, and its @searches (SearchLink). */
gboolean store_bug_index_put_text (Store *store, BugId bug, gint64 digest, const GArray *terms,
                                   GPtrArray *searches, GError **error);

gboolean store_bug_index_clear (Store *store, GError **error);

/* An array of IndexedBug by number, without those that regbot may not read. */
GArray *store_bug_index_list (Store *store, GError **error);

/* An array of SearchLink, by bug. */
GPtrArray *store_bug_searches (Store *store, GError **error);

GArray *store_bug_terms (Store *store, BugId bug, GError **error);

/* The BugIds that hold @term, unless those are over @limit: then none. @out_count counts them all. */
GArray *store_term_holders (Store *store, guint32 term, guint limit, guint *out_count, GError **error);
