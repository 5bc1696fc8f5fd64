/* The queue of bugs that may block an upgrade. */
#pragma once

#include "bot/bot.h"

/* put_bug_heading () with {stage, since, age, assignee, open_dependencies, unknown_dependencies} for each
 * bug, by stage and then the longest wait first. It reads every bug. */
json_object *blockers_view (Bot *bot, gboolean with_closed, GError **error);

/* The same rows for the @limit open bugs that were filed last. It reads only those. */
json_object *newest_blockers_view (Bot *bot, gsize limit, GError **error);

/* Adds the `recommendation` of its impact statement to each of @rows, with its `rate`. It measures each. */
gboolean blockers_recommend (Bot *bot, json_object *rows, GError **error);
