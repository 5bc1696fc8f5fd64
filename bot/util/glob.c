#include "bot/util/glob.h"

#include <fnmatch.h>
#include <glib.h>

int
glob_find (char *const *globs, const char *name)
{
  for (int i = 0; globs[i] != NULL; i++)
    if (fnmatch (globs[i], name, 0) == 0)
      return i;
  return -1;
}

/* The end of @path that has as many parts as @glob. */
static const char *
last_parts (const char *path, const char *glob)
{
  int slashes = 0;
  for (; *glob != '\0'; glob++)
    slashes += *glob == '/';

  const char *start = path + strlen (path);
  while (start > path && (start[-1] != '/' || slashes-- > 0))
    start--;
  return start;
}

static gboolean
path_matches (const char *glob, const char *path)
{
  if (g_str_has_prefix (glob, "**/"))
    glob += strlen ("**/");
  const int flags = FNM_PATHNAME | FNM_CASEFOLD;
  return (*glob == '/' ? fnmatch (glob + 1, path, flags) : fnmatch (glob, last_parts (path, glob), flags))
         == 0;
}

int
glob_find_path (char *const *globs, const char *path)
{
  static const char *const compressed[] = { ".gz", ".bz2", ".xz", ".lzma", ".zst", ".zstd", ".lz4", NULL };
  const char *suffix = strrchr (path, '.');
  g_autofree char *plain =
      suffix && g_strv_contains (compressed, suffix) ? g_strndup (path, suffix - path) : NULL;
  for (int i = 0; globs[i] != NULL; i++)
    if (path_matches (globs[i], path) || (plain != NULL && path_matches (globs[i], plain)))
      return i;
  return -1;
}
