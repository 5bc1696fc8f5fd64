#include "bot/model/bug_reference.h"

#define NUMBER "(\\d{1,15})"
#define IN_WORDS "(?:(?:bug|bz)\\s*)?#?" NUMBER
#define FULL_URL "https?://\\S*[?&]id=" NUMBER "(?:[#&]\\S*)?"
/* The tracker may be installed in a folder of its host. */
#define SHORT_URL "https?://[^/\\s]+(?:/[^/\\s]+)?/" NUMBER "(?:#\\S*)?"

BugId
bug_reference_parse (const char *text)
{
  static GRegex *pattern;
  if (g_once_init_enter (&pattern))
    g_once_init_leave (&pattern, g_regex_new ("^\\s*(?|" IN_WORDS "|" FULL_URL "|" SHORT_URL ")\\s*$",
                                              G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL));

  g_autoptr (GMatchInfo) match = NULL;
  if (!g_regex_match (pattern, text, 0, &match))
    return 0;
  g_autofree char *digits = g_match_info_fetch (match, 1);
  return g_ascii_strtoll (digits, NULL, 10);
}
