/* The links that wait for a person's yes or no, and the answers that people gave. What is returned belongs to
 * the caller, and includes restricted bugs. */
#pragma once

#include "bot/model/link.h"
#include "bot/ports/store.h"

/* One line by which regbot links runs to a bug, or nearly does. */
typedef struct
{
  BugId bug;
  RunId run; /* the first of them */
  gint64 runs;
  double confidence;
  gboolean linked;
  gboolean confirmed; /* a person has linked something to the bug */
  gboolean is_public; /* as from store_bugs_is_public () */
} ReviewEvidence;

/* An array of ReviewEvidence for the runs of that time, most runs first. What is only nearly linked needs
 * @min_confidence. */
GArray *store_review_evidence (Store *store, gint64 since, gint64 now, double min_confidence, GError **error);

/* Records a person's answer on regbot's own @link of @run. */
gboolean store_link_judged (Store *store, const Run *run, const Link *link, gboolean is_right,
                            GError **error);

/* Changes the answer on @bug and @run, if there is one. */
gboolean store_link_judged_again (Store *store, const Run *run, BugId bug, gboolean is_right, GError **error);

/* [{sure, judged, right}]: the answers on links with at least @sure confidence, and on the others. */
json_object *store_link_record (Store *store, double sure, GError **error);
