/* Lists of runs. */
#pragma once

#include "bot/bot.h"
#include "bot/ports/store_links.h"
#include "bot/ports/store_runs.h"

/* [run_to_json () + {bugs: [number], clusters: [id]}], the latest first. Only @subject's, unless it is empty.
 */
json_object *runs_view (Bot *bot, RunFilter filter, Subject subject, GError **error);

/* [run_to_json () + {text}], the latest first, where the text is the line that matched. */
json_object *subject_runs_view (Bot *bot, Subject subject, const LinkFilter *filter, GError **error);
