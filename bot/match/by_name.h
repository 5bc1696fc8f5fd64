/* When a bug that only names a test may have that test's failure. */
#pragma once

#include "bot/model/occurrence.h"
#include "bot/model/run.h"
#include "bot/ports/store.h"

/* A name says nothing in an outage, when every test fails; nor of a failure that only pull requests have; nor
 * of a fault that is newer than @bug and breaks other tests too. */
gboolean name_is_telling (Store *store, const Run *run, const Occurrence *failure, BugId bug,
                          gboolean *out_telling, GError **error);
