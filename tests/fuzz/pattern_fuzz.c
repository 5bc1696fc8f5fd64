/* The first line of input is a regular expression and the rest is text. The scanner, with its prefilters,
 * must find the same lines as trying each in turn. */
#include "bot/search/scanner.h"

#include <string.h>

int LLVMFuzzerTestOneInput (const guint8 *data, size_t size);

#define LONGEST_INPUT 200

static gboolean
count_hit (G_GNUC_UNUSED const ScanHit *hit, gpointer count)
{
  ++*(int *)count;
  return TRUE;
}

/* -1 if the pattern runs away. */
static int
count_plainly (Pattern *pattern, const char *text)
{
  int count = 0;
  while (*text != '\0')
    {
      gsize length = strcspn (text, "\n");
      PatternResult result =
          pattern_match (pattern, text, (gssize)length - (length > 0 && text[length - 1] == '\r'));
      if (result == PATTERN_RUNAWAY)
        return -1;
      count += result == PATTERN_MATCH;
      text += length + (text[length] == '\n');
    }
  return count;
}

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  g_autofree char *input = g_strndup ((const char *)data, MIN (size, LONGEST_INPUT));
  char *text = input != NULL ? strchr (input, '\n') : NULL;
  if (text == NULL)
    return 0;
  *text++ = '\0';
  Pattern *pattern = pattern_new (input, PATTERN_SMART_CASE, NULL);
  if (pattern == NULL)
    return 0;

  g_autoptr (GPtrArray) patterns = g_ptr_array_new_with_free_func ((GDestroyNotify)pattern_free);
  g_ptr_array_add (patterns, pattern);
  g_autoptr (Scanner) scanner = scanner_new (patterns, NULL);
  int expected = count_plainly (pattern, text), found = 0;
  if (expected > 0)
    scanner_scan (scanner, text, strlen (text), count_hit, &found);
  g_assert (expected < 0 || found == expected);
  return 0;
}
