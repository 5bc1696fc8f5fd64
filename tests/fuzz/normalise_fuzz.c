/* Any bytes are normalised to one short, tidy line of valid UTF-8. */
#include "bot/text/normalise.h"

#include <string.h>

#define MAX_GROWTH 4 /* "1s" becomes "<duration>" */

int LLVMFuzzerTestOneInput (const guint8 *data, size_t size);

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  g_autoptr (GString) normalised = g_string_new ("left over");
  normalise_line ((const char *)data, size, normalised);
  g_assert (strlen (normalised->str) == normalised->len && normalised->len <= MAX_GROWTH * MAX_LINE_READ);
  g_assert (g_utf8_validate (normalised->str, -1, NULL));
  g_assert (strpbrk (normalised->str, "\n\r\t\033") == NULL && strstr (normalised->str, "  ") == NULL);
  return 0;
}
