/* Bugzilla takes overlapping writes without a word, and the later one wins, even in fields that it did not
 * send. Only its reply's list of changes shows that a person's value was overrun. */
#pragma once

#include "adapters/bugzilla/rest.h"

/* Puts back what people had set between the reading of the bug and @write, which was sent as @request and
 * whose reply lists @changes. Gives a sentence on that, which the caller frees; NULL if nothing was overrun.
 */
char *overrun_repair (Bugzilla *self, const TrackerWrite *write, json_object *request, json_object *changes);
