/* Lists of runs. */
#pragma once

#include "bot/facts/fix_trail.h"
#include "bot/ports/store_links.h"
#include "bot/ports/store_runs.h"

/* [run_to_json () + {bugs: [number], clusters: [id]}], the latest first. Only @subject's, unless it is empty.
 */
json_object *runs_view (Bot *bot, RunFilter filter, Subject subject, GError **error);

/* {runs: [run_to_json () + put_fix_presence () + {text, counted}], uncounted}, the latest first. The text is
 * the line that matched. Runs that no rate counts, such as presubmits, are only counted unless
 * @with_uncounted. */
json_object *subject_runs_view (Bot *bot, Subject subject, LinkFilter filter, gboolean with_uncounted,
                                GError **error);

/* Puts `has_fix` and `lacks_fix` into @run. Both are false where there is no fix, or it is not known whether
 * the run had it. @trail may be NULL. */
void put_fix_presence (json_object *run, const FixTrail *trail);

/* Puts `bugs`: [put_bug_heading () + {runs}] and `clusters`: [{cluster, title, runs}] into @view, most runs
 * first: why the @runs of runs_view () failed. */
gboolean put_causes (Bot *bot, json_object *runs, json_object *view, GError **error);

/* The same for an array of Run. */
gboolean put_causes_of_runs (Bot *bot, const GPtrArray *runs, json_object *view, GError **error);
