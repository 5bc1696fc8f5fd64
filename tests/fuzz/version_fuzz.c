/* Three lines of input are three versions, whose order must be a total one. */
#include "bot/model/version.h"

int LLVMFuzzerTestOneInput (const guint8 *data, size_t size);

static int
order_of (const char *a, const char *b)
{
  int order = version_compare (a, b);
  return (order > 0) - (order < 0);
}

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  g_autofree char *text = g_strndup ((const char *)data, size);
  g_auto (GStrv) lines = g_strsplit (text != NULL ? text : "", "\n", 3);
  if (g_strv_length (lines) < 3)
    return 0;

  const char *a = lines[0], *b = lines[1], *c = lines[2];
  g_assert (order_of (a, a) == 0);
  g_assert (order_of (a, b) == -order_of (b, a));
  if (order_of (a, b) <= 0 && order_of (b, c) <= 0)
    g_assert (order_of (a, c) <= 0);

  g_autofree char *release = version_release (a);
  g_assert (version_in_release (a, release) == version_is_valid (a));
  return 0;
}
