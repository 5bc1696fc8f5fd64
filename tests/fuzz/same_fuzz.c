/* Any two texts, with a form feed between them: being the same is symmetric, and a title is short and valid.
 */
#include "bot/text/same.h"
#include "bot/text/title.h"

int LLVMFuzzerTestOneInput (const guint8 *data, size_t size);

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  g_autofree char *text = g_utf8_make_valid (size > 0 ? (const char *)data : "", size);
  g_auto (GStrv) halves = g_strsplit (text, "\f", 2);
  if (g_strv_length (halves) < 2)
    return 0;

  g_autoptr (Fault) first = fault_read (size % 2 ? "a test" : NULL, halves[0]);
  g_autoptr (Fault) second = fault_read (NULL, halves[1]);
  g_assert_true (faults_same (first, second) == faults_same (second, first));
  g_autofree char *title = title_of_fault (first, second);
  g_assert_true (g_utf8_validate (title, -1, NULL) && g_utf8_strlen (title, -1) <= TITLE_LENGTH);
  return 0;
}
