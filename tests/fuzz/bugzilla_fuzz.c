/* Any input as a bug from Bugzilla, and as text for a comment. */
#include "adapters/bugzilla/parse.h"
#include "bot/deliver/message.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *text = g_strndup (size > 0 ? (const char *)data : "", size);
  g_autofree char *safe = message_defuse (text);
  g_assert_true (g_utf8_validate (safe, -1, NULL));
  g_assert_null (strstr (safe, "[regbot-"));
  g_assert_null (strstr (safe, " @a"));
  g_assert_null (strpbrk (safe, "\r\033"));

  g_autoptr (json_object) fields = json_parse (text, -1, NULL);
  g_autoptr (Bug) bug = bugzilla_parse_bug (fields);
  bugzilla_parse_details (bug, json_get (fields, "comments"), json_get (fields, "history"), "bot");
  g_autoptr (json_object) stored = bug_to_json (bug);
  g_autoptr (Bug) loaded = bug_from_json (stored);
  g_assert_cmpint (loaded->state, ==, bug->state);
  for (guint i = 0; i < bug->comments->len; i++)
    g_assert_true (g_utf8_validate (((BugComment *)bug->comments->pdata[i])->text, -1, NULL));
  return 0;
}
