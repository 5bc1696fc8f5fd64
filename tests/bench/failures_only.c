/* The linker puts these in place of all that keeps passes and skips, to make test_history_bench.py's
 * baseline. */
#include "bot/read/quiet_cases.h"
#include "db/frame.h"
#include "db/roster.h"
#include "db/tests.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

/* NOLINTBEGIN: the linker chooses these names. */
void
__wrap_quiet_cases_add (QuietCases *quiet, const TestCase *test, guint64 key)
{
}

gboolean
__wrap_test_results_add (Store *store, const Run *run, const QuietCases *quiet, RunId earlier, GError **error)
{
  return TRUE;
}

Roster *
__wrap_roster_of_job (Store *store, const char *job, GError **error)
{
  return roster_get (store, 0, error);
}

GBytes *
__wrap_roster_pack (Roster *roster, const GByteArray *cases)
{
  return frame_pack (cases->data, cases->len);
}
/* NOLINTEND */
