#include "bot/model/bug_claims.h"

#include <string.h>

/* Longer runs of digits are commit ids. */
#define NUMBER "\\d{1,9}\\b(?![.-]\\d)"
#define WORD "(?:(?:bugzilla )?bugs?|bugzilla|(?:rh)?bz)(?: id| no\\.?| number)?[ \\t]*[#:-]?[ \\t]*"
#define URL "<?https?://[^\\s/]+/(?:\\S*show_bug\\.cgi\\?id=|(?:bug/)?)" NUMBER "(?!/\\w)(?:#c\\d+)?>?"
#define NAMED "(?:\\b" WORD NUMBER "|" URL ")"
#define AND "(?:[ \\t]*(?:,[ \\t]*and|[,&]|and)[ \\t]*)"
#define MORE "(?:" AND "(?:" NAMED "|#?" NUMBER "(?=[ \\t]*(?:[,.;&)\\]]|and\\b|\\r?$))))*"

#define TAGS "(?:\\[[^\\]]*\\]:?\\s*)*"
#define SWITCHES_OFF                                                                                         \
  "(?:ci|tests?|e2e):\\s*(?:disable|skip)\\b|"                                                               \
  "(?:disable|skip)\\b.*(?:\\b(?:test|specs?\\b|suite|flak|job|until|for now)|(?-i:Test)|_test)"
#define FIXES "\\b(?:fix(?:e[sd]|ing)?|bugfix|(?:clos|resolv|solv)(?:e[sd]?|ing))\\b"

/* "does not fully fix", "until the fix for": the search goes on after these. */
#define HEDGE                                                                                                \
  "(?:\\b(?:(?:can)?not|never|partly|partial(?:ly)?|to|towards?|until|once|when|after|before|without|since|" \
  "by|of|for|from|on|pending)|n't|n’t) (?:\\w+ly |yet |quite |we |a |the )?"
#define VERB "(?:" HEDGE FIXES "(*SKIP)(*FAIL)|" FIXES ")"
#define BEFORE_BUG "(?:[ \\t]+(?:for|the))?:?\\s+\\[?"

/* "Fix the crash reported in bug 12" */
#define FAULT_IN "[ \\t][^\\n.;,]{1,80}? (?:reported|described|tracked|filed) (?:in|as|at)\\s+"
#define TRAILER                                                                                              \
  "(?:(?:closes|fixes|resolves)(?:-bug)?|fixed(?:-bug)?|bug(?:s|zilla)?(?:-(?:id|url))?|buglink|(?:rh)?bz)"  \
  "[ \\t]*[:=][ \\t]*"

typedef enum
{
  CLAIM_LEAD,
  CLAIM_ASIDE,
  CLAIM_NO_FIX,
  CLAIM_VERB,
  CLAIM_HASH,
  CLAIM_TRAILER,
  CLAIM_LONE_URL,
  CLAIM_MENTION,
  CLAIM_BUG,
  CLAIM_PATTERN_COUNT,
} ClaimPattern;

/* The first group of a claim holds its bugs. */
static const char *const PATTERNS[CLAIM_PATTERN_COUNT] = {
  [CLAIM_LEAD] =
      "\\A\\s*" TAGS "(?:(?!revert|see|re:|ref|related)[\\w./()-]+: )?" WORD "(" NUMBER
      "(?:(?:\\s*[,&]\\s*|\\s+and\\s+|\\s+|:\\s*(?=Bug))(?:Bug\\s*)?" NUMBER ")*)(?:\\s*(?:[:-]|–|—)|\\. )",
  [CLAIM_ASIDE] = "(?:[(\\[]|, (?:for )?)(" NAMED MORE ")(?:[)\\]]|\\.?$)",
  /* Such a change names the bug that it lives with. */
  [CLAIM_NO_FIX] = "\\A\\s*" TAGS "(?:[\\w./-]+:\\s*)*(?:" SWITCHES_OFF
                   "|(?:temporarily|quarantine|xfail|debug|work ?around|"
                   "(?:add|mark|ignore)\\b.*\\b(?:tests?|logging|logs|flaky))\\b)",
  [CLAIM_VERB] = VERB "(?:" BEFORE_BUG "|" FAULT_IN ")(" NAMED MORE ")",
  [CLAIM_HASH] = VERB BEFORE_BUG "(#" NUMBER MORE ")",
  [CLAIM_TRAILER] = "^[ \\t]*" TRAILER "((?:" NAMED "|" NUMBER ")" MORE ")[ \\t.\\r]*$",
  [CLAIM_LONE_URL] = "\\n\\r?\\n(https?://\\S*show_bug\\.cgi\\?id=" NUMBER ")\\r?$",
  [CLAIM_MENTION] = "(" NAMED ")",
  [CLAIM_BUG] = "https?://([^\\s/]+)/(?:\\S*?[?]id=|(?:bug/)?)(\\d+)(?:#c\\d+)?|()(\\d+)",
};

static GMatchInfo *
find (ClaimPattern pattern, const char *text)
{
  static GRegex *compiled[CLAIM_PATTERN_COUNT];
  if (g_once_init_enter (&compiled[pattern]))
    g_once_init_leave (
        &compiled[pattern],
        g_regex_new (PATTERNS[pattern], G_REGEX_CASELESS | G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL));

  GMatchInfo *match = NULL;
  g_regex_match (compiled[pattern], text, 0, &match);
  return match;
}

static void
add_listed (GStrv *claims, const char *list)
{
  g_autoptr (GMatchInfo) bug = find (CLAIM_BUG, list);
  for (; g_match_info_matches (bug); g_match_info_next (bug, NULL))
    {
      int last = g_match_info_get_match_count (bug) - 1;
      g_autofree char *host = g_match_info_fetch (bug, last - 1);
      g_autofree char *number = g_match_info_fetch (bug, last);
      g_autofree char *claim = g_strjoin ("@", number, *host != '\0' ? host : NULL, NULL);
      if (g_strv_contains ((const char *const *)*claims, claim))
        continue;

      guint length = g_strv_length (*claims);
      *claims = g_renew (char *, *claims, length + 2);
      (*claims)[length] = g_steal_pointer (&claim);
      (*claims)[length + 1] = NULL;
    }
}

/* A revert may quote the message of what it undoes. */
static gboolean
is_in_quoted_line (const char *text, int offset)
{
  const char *newline = memrchr (text, '\n', offset);
  const char *line = newline != NULL ? newline + 1 : text;
  return line[strspn (line, " \t")] == '>';
}

static void
add_matches (GStrv *claims, ClaimPattern pattern, const char *text)
{
  g_autoptr (GMatchInfo) match = find (pattern, text);
  for (; g_match_info_matches (match); g_match_info_next (match, NULL))
    {
      int start = 0;
      g_match_info_fetch_pos (match, 1, &start, NULL);
      g_autofree char *list = g_match_info_fetch (match, 1);
      if (!is_in_quoted_line (text, start))
        add_listed (claims, list);
    }
}

void
claims_read_lead (GStrv *claims, const char *title)
{
  add_matches (claims, CLAIM_LEAD, title);
}

void
claims_read_title (GStrv *claims, const char *title)
{
  claims_read_lead (claims, title);
  g_autoptr (GMatchInfo) no_fix = find (CLAIM_NO_FIX, title);
  if (!g_match_info_matches (no_fix))
    add_matches (claims, CLAIM_ASIDE, title);
}

void
claims_read_text (GStrv *claims, const char *text, gboolean hash_is_bug)
{
  add_matches (claims, CLAIM_VERB, text);
  add_matches (claims, CLAIM_TRAILER, text);
  if (hash_is_bug)
    add_matches (claims, CLAIM_HASH, text);
}

void
claims_read_footer (GStrv *claims, const char *title, const char *body)
{
  g_autoptr (GMatchInfo) no_fix = find (CLAIM_NO_FIX, title);
  if (!g_match_info_matches (no_fix))
    add_matches (claims, CLAIM_LONE_URL, body);
}

void
claims_read_mentions (GStrv *claims, const char *text)
{
  add_matches (claims, CLAIM_MENTION, text);
}

static gboolean
is_of_tracker (const char *claim, const char *tracker_url)
{
  const char *at = strchr (claim, '@');
  const char *start = tracker_url != NULL ? strstr (tracker_url, "://") : NULL;
  if (at == NULL || start == NULL)
    return TRUE;
  start += strlen ("://");
  g_autofree char *host = g_strndup (start, strcspn (start, "/"));
  return g_ascii_strcasecmp (host, at + 1) == 0;
}

GArray *
claims_bugs (char *const *claims, const char *tracker_url)
{
  GArray *bugs = g_array_new (FALSE, FALSE, sizeof (BugId));
  for (; *claims != NULL; claims++)
    {
      BugId bug = g_ascii_strtoll (*claims, NULL, 10);
      gboolean wanted = bug != 0 && is_of_tracker (*claims, tracker_url);
      for (guint i = 0; i < bugs->len; i++)
        wanted &= g_array_index (bugs, BugId, i) != bug;
      if (wanted)
        g_array_append_val (bugs, bug);
    }
  return bugs;
}
