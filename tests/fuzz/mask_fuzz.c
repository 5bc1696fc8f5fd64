/* Any bytes mask to one short, tidy line of valid UTF-8. */
#include "bot/match/line_kind.h"
#include "bot/read/mask.h"

#include <string.h>

#define MAX_GROWTH 4 /* "1s" becomes "<duration>" */

int LLVMFuzzerTestOneInput (const guint8 *data, size_t size);

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  g_autoptr (GString) masked = g_string_new ("left over");
  mask_line ((const char *)data, size, masked);
  g_assert (strlen (masked->str) == masked->len && masked->len <= MAX_GROWTH * MASK_MAX_LINE);
  g_assert (g_utf8_validate (masked->str, -1, NULL));
  g_assert (strpbrk (masked->str, "\n\r\t\033") == NULL && strstr (masked->str, "  ") == NULL);

  g_autofree char *line = g_strndup (size > 0 ? (const char *)data : "", size);
  g_assert (line_kind (line, masked->str) <= SIGNATURE_TEST);
  g_assert (line_substance (masked->str) >= 0);
  return 0;
}
