/* A bug's paste of a real failure is the same as that fault in another run, and not as a fault that looks
 * alike.
 */
#include "bot/text/same.h"
#include "tests/unit/log_folder.h"

#define FOLDER "tests/tools/lookalikes/"

/* Whether some failed test of @log is one that @pasted shows. */
static gboolean
is_quoted (const char *log, const char *pasted)
{
  g_autoptr (GPtrArray) printed = lines_of_output (log);
  g_autoptr (GPtrArray) written = lines_of_comment (pasted);
  g_autoptr (GPtrArray) ours = faults_find (printed);
  g_autoptr (GPtrArray) theirs = faults_find (written);
  for (guint i = 0; i < ours->len; i++)
    for (guint k = 0; ((const Fault *)ours->pdata[i])->test != NULL && k < theirs->len; k++)
      if (faults_compare (ours->pdata[i], theirs->pdata[k], TIE_UNKNOWN).sameness == SAME_FAILURE)
        return TRUE;
  return FALSE;
}

static void
test_log (gconstpointer path)
{
  g_autofree char *text = NULL;
  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  g_auto (GStrv) runs = g_strsplit (text, "\f\n", -1);
  g_assert_cmpuint (g_strv_length (runs), ==, 3);
  if (!is_quoted (runs[1], runs[0]))
    g_test_fail_printf ("the same fault is missed");
  if (is_quoted (runs[2], runs[0]))
    g_test_fail_printf ("another fault passes for it");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_test_for_each_log ("/lookalike/", FOLDER, test_log);
  return g_test_run ();
}
