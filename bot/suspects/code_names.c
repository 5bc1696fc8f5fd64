#include "bot/suspects/code_names.h"

#include <string.h>

#define IDENTIFIER G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"
#define MIN_NAME_LENGTH 4

/* Each name is sought in each failure, so a large change has only its first ones looked at. */
#define MAX_NAMES 200

static gboolean
is_identifier_character (char character)
{
  return g_ascii_isalnum (character) || character == '_';
}

gboolean
code_name_is_in (const CodeName *name, const char *text)
{
  const char *end = text + strlen (text);
  for (const char *at = text; (at = memmem (at, end - at, name->start, name->length)) != NULL; at++)
    if ((at == text || !is_identifier_character (at[-1])) && !is_identifier_character (at[name->length]))
      return TRUE;
  return FALSE;
}

/* Adds the identifiers of @text that an opening parenthesis follows. With a space between, a plain word is
 * more likely a keyword. */
static void
add_called_names (GArray *names, const char *text, const char *path)
{
  for (const char *at = text; names->len < MAX_NAMES && *(at += strcspn (at, IDENTIFIER)) != '\0';)
    {
      CodeName name = { at, strspn (at, IDENTIFIER), path };
      at += name.length;

      if (name.length >= MIN_NAME_LENGTH
          && (at[0] == '(' || (g_str_has_prefix (at, " (") && memchr (name.start, '_', name.length) != NULL)))
        g_array_append_val (names, name);
    }
}

GArray *
code_names_edited (const GPtrArray *files)
{
  GArray *names = g_array_new (FALSE, FALSE, sizeof (CodeName));
  for (guint i = 0; i < files->len; i++)
    add_called_names (names, ((FileDiff *)files->pdata[i])->edited, ((FileDiff *)files->pdata[i])->path);
  return names;
}

static gboolean
is_added_again (const CodeName *name, const GPtrArray *files)
{
  for (guint i = 0; i < files->len; i++)
    if (code_name_is_in (name, ((FileDiff *)files->pdata[i])->added))
      return TRUE;
  return FALSE;
}

GArray *
code_names_removed (const GPtrArray *files)
{
  GArray *names = g_array_new (FALSE, FALSE, sizeof (CodeName));
  for (guint i = 0; i < files->len; i++)
    add_called_names (names, ((FileDiff *)files->pdata[i])->removed, ((FileDiff *)files->pdata[i])->path);
  for (guint i = names->len; i-- > 0;)
    if (is_added_again (&g_array_index (names, CodeName, i), files))
      g_array_remove_index (names, i);
  return names;
}

/* The file's name up to its last dot, in lower case. */
static char *
file_stem (const char *path)
{
  const char *slash = strrchr (path, '/');
  const char *name = slash != NULL ? slash + 1 : path;
  const char *dot = strrchr (name, '.');
  return g_ascii_strdown (name, dot != NULL ? dot - name : -1);
}

gboolean
path_is_test_of (const char *test_path, const char *path)
{
  static const char *const marks[] = { "test", "tests", "spec", "unittest", NULL };
  g_autofree char *test = file_stem (test_path);
  g_autofree char *source = file_stem (path);
  if (*source == '\0' || strlen (test) <= strlen (source))
    return FALSE;

  if (g_str_has_prefix (test, source))
    {
      const char *rest = test + strlen (source);
      if (g_strv_contains (marks, rest + strspn (rest, "_.-")))
        return TRUE;
    }
  if (!g_str_has_suffix (test, source))
    return FALSE;
  test[strlen (test) - strlen (source)] = '\0';
  return g_strv_contains (marks, g_strchomp (g_strdelimit (test, "_.-", ' ')));
}

static gboolean
is_only_comments (const char *lines)
{
  for (const char *line = lines; *(line += strspn (line, " \t\r\n")) != '\0'; line += strcspn (line, "\n"))
    if (!g_str_has_prefix (line, "//") && !g_str_has_prefix (line, "# ") && !g_str_has_prefix (line, "/*")
        && !g_str_has_prefix (line, "* "))
      return FALSE;
  return TRUE;
}

/* An empty line at either end sets added lines apart, and so does the first column. */
static gboolean
adds_only_definitions (const FileDiff *file)
{
  gboolean stands_apart = *file->added != ' ' && *file->added != '\t';
  return (*file->edited == '\0' && stands_apart) || g_str_has_suffix (file->added, "\n\n")
         || is_only_comments (file->added);
}

gboolean
diff_only_adds (const GPtrArray *files)
{
  gboolean has_lines = FALSE;
  for (guint i = 0; i < files->len; i++)
    {
      const FileDiff *file = files->pdata[i];
      has_lines |= *file->added != '\0' || *file->removed != '\0';
      if (!is_only_comments (file->removed) || !adds_only_definitions (file))
        return FALSE;
    }
  return has_lines;
}
