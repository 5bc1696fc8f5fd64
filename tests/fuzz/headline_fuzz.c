/* Any two lines: likeness is symmetric, and a title is short and valid text. */
#include "bot/triage/headline.h"
#include "bot/triage/title.h"

#include <stdint.h>
#include <string.h>

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *text = g_strndup ((const char *)data, size);
  g_auto (GStrv) lines = g_strsplit (text, "\n", 3);
  if (g_strv_length (lines) < 2)
    return 0;

  g_autofree char *first = headline_of_line (lines[0]), *second = headline_of_line (lines[1]);
  g_assert_true (headlines_alike (first, second) == headlines_alike (second, first));
  g_array_unref (headline_keys (first));
  g_autofree char *title = title_of_failure (first, second);
  g_assert_true (g_utf8_validate (title, -1, NULL) && g_utf8_strlen (title, -1) <= TITLE_LENGTH);
  return 0;
}
