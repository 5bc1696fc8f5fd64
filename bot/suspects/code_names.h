/* What a diff does to code, as far as can be told without knowing its language. */
#pragma once

#include "bot/model/change.h"

/* A function's name in a change's diff. Its strings point into that. */
typedef struct
{
  const char *start;
  gsize length;
  const char *path;
} CodeName;

/* Arrays of CodeName, from @files (FileDiff): the functions whose bodies were edited, and those whose names
 * are in removed lines and in no added line. */
GArray *code_names_edited (const GPtrArray *files);
GArray *code_names_removed (const GPtrArray *files);

/* Whether @text has @name as a whole identifier, in the same letter case. */
gboolean code_name_is_in (const CodeName *name, const char *text);

/* Whether @test_path is named after the source file @path, as test_cart.py and CartTest.java are. */
gboolean path_is_test_of (const char *test_path, const char *path);

/* Whether the change leaves every line of code that there was, and adds only whole definitions and comments.
 */
gboolean diff_only_adds (const GPtrArray *files);
