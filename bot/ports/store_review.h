/* The links that wait for a person's yes or no, and the answers that people gave. What is returned belongs to
 * the caller, and includes restricted bugs. */
#pragma once

#include "bot/model/link.h"
#include "bot/ports/store.h"

/* [{bug, run, runs, confidence, linked, confirmed}], most runs first: one row for each line by which regbot
 * links runs of that time to a bug, or nearly does with at least @min_confidence. `run` is the first of them.
 * `confirmed` says that a person has linked something to the bug. */
json_object *store_review_evidence (Store *store, gint64 since, gint64 now, double min_confidence,
                                    GError **error);

/* Records a person's answer on regbot's own @link of @run. */
gboolean store_link_judged (Store *store, const Run *run, const Link *link, gboolean is_right,
                            GError **error);

/* Changes the answer on @bug and @run, if there is one. */
gboolean store_link_judged_again (Store *store, const Run *run, BugId bug, gboolean is_right, GError **error);

/* [{sure, judged, right}]: the answers on links with at least @sure confidence, and on the others. */
json_object *store_link_record (Store *store, double sure, GError **error);
