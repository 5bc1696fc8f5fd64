/* One test for each log in a folder. */
#pragma once

#include <glib.h>

/* @func gets the log's path. @group and @folder end in a slash. */
static inline void
add_test_for_each_log (const char *group, const char *folder, GTestDataFunc func)
{
  g_autoptr (GDir) logs = g_dir_open (folder, 0, NULL);
  g_assert_nonnull (logs);
  for (const char *name; (name = g_dir_read_name (logs)) != NULL;)
    {
      g_autofree char *test = g_strconcat (group, name, NULL);
      g_test_add_data_func_full (test, g_strconcat (folder, name, NULL), func, g_free);
    }
}
