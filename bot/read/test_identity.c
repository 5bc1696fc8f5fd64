#include "bot/read/test_identity.h"

#include "bot/read/clean.h"
#include "bot/util/text.h"

#include <string.h>

#define UNNAMED "(unnamed)"

void
test_identity_append (const TestCase *test, GString *out)
{
  if (*test->name == '\0')
    g_string_append (out, *test->class_name != '\0' ? test->class_name : UNNAMED);
  else if (*test->class_name != '\0' && strpbrk (test->class_name, " /") == NULL && *test->name != '['
           && !g_str_has_prefix (test->name, test->class_name))
    g_string_append_c (g_string_append (out, test->class_name), '.');
  g_string_append (out, test->name);
}

char *
test_identity_tidy (const char *name, gboolean *out_is_cut)
{
  g_autofree char *redacted = clean_and_redact (name);
  g_autofree char *line = text_one_line (redacted);
  if (out_is_cut != NULL && g_utf8_strlen (line, -1) > TEST_MAX_NAME)
    *out_is_cut = TRUE;
  return text_shorten (line, TEST_MAX_NAME);
}
