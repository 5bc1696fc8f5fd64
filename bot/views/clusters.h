/* Failures with no bug. docs/triage.md lists the fields. */
#pragma once

#include "bot/bot.h"
#include "bot/ports/store_links.h"

/* [cluster_to_json ()], most runs first. A @limit of 0 gives all. */
json_object *clusters_view (Bot *bot, const LinkFilter *filter, gboolean with_marked, gsize limit,
                            GError **error);

/* cluster_to_json () with its latest runs as `examples`, and {shared_lines, merged, near_misses, linked_to}.
 */
json_object *cluster_view (Bot *bot, const char *id, gint64 max_examples, GError **error);
