#include "bot/read/quiet_cases.h"

#include "bot/read/test_identity.h"

#define MAX_CASES 1000000
#define MAX_NAME_BYTES ((gsize)16 << 20)

void
quiet_cases_add (QuietCases *quiet, const TestCase *test, guint64 key)
{
  if (quiet->names->len > MAX_NAME_BYTES || quiet->cases->len >= MAX_CASES)
    {
      quiet->is_cut = TRUE;
      return;
    }
  QuietCase added = { key, (float)test->duration, quiet->names->len,
                      test->outcome == CASE_PASSED ? TEST_PASSED : TEST_SKIPPED };
  g_array_append_val (quiet->cases, added);
  test_identity_append (test, quiet->names);
  g_string_append_c (quiet->names, '\0');
}
