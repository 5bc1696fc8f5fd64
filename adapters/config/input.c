#include "bot/ports/input.h"

#include "bot/util/error.h"

#include <errno.h>
#include <stdio.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define MAX_SECRET_BYTES (64 * 1024)

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FILE, fclose)

char *
input_read_text (const char *path, gsize max_bytes, GError **error)
{
  gboolean is_standard = g_str_equal (path, "-");
  const char *name = is_standard ? "standard input" : path;
  g_autoptr (FILE) opened = is_standard ? NULL : fopen (path, "rbe");
  FILE *file = is_standard ? stdin : opened;
  if (file == NULL)
    return fail_null (error, "cannot read %s: %s", name, g_strerror (errno));

  g_autoptr (GString) bytes = g_string_new (NULL);
  char block[BUFSIZ];
  for (gsize size; bytes->len <= max_bytes && (size = fread (block, 1, sizeof block, file)) > 0;)
    g_string_append_len (bytes, block, size);
  if (ferror (file))
    return fail_null (error, "cannot read %s: %s", name, g_strerror (errno));
  if (bytes->len > max_bytes)
    {
      g_autofree char *limit = g_format_size_full (max_bytes, G_FORMAT_SIZE_IEC_UNITS);
      return fail_null_with (error, ERROR_TOO_LARGE, "%s is larger than the limit of %s", name, limit);
    }
  if (strlen (bytes->str) < bytes->len)
    return fail_null (error, "%s has NUL bytes, as UTF-16 and compressed files do; save it as UTF-8 text",
                      name);

  if (strchr (bytes->str, '\n') == NULL)
    g_strdelimit (bytes->str, "\r", '\n');
  gsize start = g_str_has_prefix (bytes->str, BYTE_ORDER_MARK) ? strlen (BYTE_ORDER_MARK) : 0;
  return g_utf8_make_valid (bytes->str + start, -1);
}

/* People paste a secret where its name belongs, and the usual errors would quote it. */
static gboolean
is_pasted_secret (const char *file, const char *variable)
{
  const char *name = file ? file : variable;
  if (name == NULL || (file ? g_file_test (file, G_FILE_TEST_EXISTS) : g_getenv (variable) != NULL))
    return FALSE;
  return g_regex_match_simple ("[A-Za-z0-9]{20}[^/]*$", name, 0, 0);
}

char *
input_read_secret (const char *key, const char *file, const char *variable, GError **error)
{
  if (is_pasted_secret (file, variable))
    return fail_null (error,
                      "%s names nothing that exists, and looks like the secret itself; name the file or "
                      "variable that holds it",
                      key);

  g_autofree char *secret = NULL;
  if (file != NULL)
    secret = input_read_text (file, MAX_SECRET_BYTES, error);
  else if (variable == NULL)
    return fail_null (error, "%s is not set; name the file that holds the secret", key);
  else if (g_getenv (variable) == NULL)
    return fail_null (error, "%s is not set, nor is the environment variable %s", key, variable);
  else
    secret = g_strdup (g_getenv (variable));
  if (secret == NULL)
    {
      g_prefix_error (error, "%s: ", key);
      return NULL;
    }

  const char *origin = file ? file : variable;
  if (*g_strstrip (secret) == '\0')
    return fail_null (error, "%s: %s is empty", key, origin);
  /* A line break inside would end an HTTP header early. */
  if (strpbrk (secret, "\r\n") != NULL)
    return fail_null (error, "%s: %s has several lines; it must hold the secret alone", key, origin);
  return g_steal_pointer (&secret);
}
