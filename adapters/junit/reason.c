#include "adapters/junit/reason.h"

#include "bot/text/tools.h"

#include <string.h>

/* The wrapper is printed on one line if it is short. Its cause is an error, or a string in quotes. */
#define NODE_WRAPPER                                                                                         \
  "^\\[?Error\\b.*?\\sfailureType: '\\w+',\\s+cause: (?|('test "                                             \
  "failed')|'([^\\n]*?)'(?:,\\s.*)?\\s\\}$|(.*)\\s\\}$)"

gboolean
reason_unwrap (char *body)
{
  static GRegex *wrapper;
  if (strstr (body, "code: 'ERR_TEST_FAILURE'") == NULL)
    return FALSE;
  if (g_once_init_enter (&wrapper))
    g_once_init_leave (&wrapper, g_regex_new (NODE_WRAPPER, G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL));
  g_autoptr (GMatchInfo) found = NULL;
  if (!g_regex_match (wrapper, body, 0, &found))
    return FALSE;
  g_autoptr (GString) cause = g_string_new (NULL);
  g_autofree char *indented = g_match_info_fetch (found, 1);
  g_string_replace (g_string_assign (cause, indented), "\n  ", "\n", 0);
  memcpy (body, cause->str, cause->len + 1);
  return TRUE;
}

gboolean
reason_repeats (const char *body, const char *message)
{
  gsize length = strlen (message) - (g_str_has_suffix (message, "...") ? strlen ("...") : 0);
  return memmem (body, strlen (body), message, length) != NULL;
}

gboolean
reason_says_why (const char *body)
{
  ToolLine known;
  return *body != '\0'
         && (strchr (body, '\n') != NULL || !g_utf8_validate (body, -1, NULL)
             || !tools_recognise (body, &known) || known.kind != LINE_MESSAGE
             || !(known.traits & TRAIT_GIVES_UP));
}
