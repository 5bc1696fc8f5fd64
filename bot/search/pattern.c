/* PCRE2's match limit restarts at each position in a line and does not count plain scanning, so it bounds
 * the cost only of short lines. Long lines, and those that reach a low limit, go to a second build of the
 * pattern that counts every step against a budget. */
#include "bot/search/pattern.h"

#include "bot/search/regex_tree.h"
#include "bot/util/error.h"

#include <pcre2.h>
#include <string.h>

#define QUICK_MAX_LINE 2048
#define QUICK_MATCH_LIMIT 2000

/* A step is one byte passed. The budget is under a second's work, and each line that is tried earns some
 * back, so a pattern may be costly now and then but not on every line. */
#define BUDGET_STEPS ((gint64)200000000)
#define STEPS_EARNED_PER_BYTE 1000
#define STEPS_PER_ITEM 10

#define JIT_STACK_MIN (32 << 10)
#define JIT_STACK_MAX (32 << 20)

struct Pattern
{
  char *source;
  char *regex;
  gboolean ignore_case;
  gboolean exact_case;
  GPtrArray *literals;
  pcre2_code *quick;
  pcre2_code *counted; /* built on first use */
  pcre2_match_context *quick_limits;
  pcre2_match_data *match;
  gint64 budget;
  gsize position; /* at the previous step */
};

static GPrivate jit_stack = G_PRIVATE_INIT ((GDestroyNotify)pcre2_jit_stack_free);

/* The letters of \S, \p{Lu} and \xFF are syntax, not capitals. */
static const char *
skip_escape (const char *escape)
{
  if (escape[1] == '\0')
    return escape + 1;
  if (strchr ("pPx", escape[1]) == NULL || escape[2] == '\0')
    return g_utf8_next_char (escape + 1);
  if (escape[2] == '{')
    return escape + strcspn (escape, "}");
  return escape[1] == 'x' ? escape + 2 + MIN (2, strspn (escape + 2, "0123456789abcdefABCDEF"))
                          : g_utf8_next_char (escape + 2);
}

static gboolean
has_capital (const char *regex)
{
  for (const char *at = regex; *at != '\0'; at = *at == '\\' ? skip_escape (at) : g_utf8_next_char (at))
    if (g_unichar_isupper (g_utf8_get_char (at)))
      return TRUE;
  return FALSE;
}

static gboolean
check_source (const char *source, GError **error)
{
  if (*source == '\0')
    return fail_with (error, ERROR_USAGE, "the pattern is empty");
  if (strlen (source) > PATTERN_MAX_LENGTH)
    return fail_with (error, ERROR_USAGE, "the pattern has %zu bytes, and the limit is %d", strlen (source),
                      PATTERN_MAX_LENGTH);
  if (!g_utf8_validate (source, -1, NULL))
    return fail_with (error, ERROR_USAGE, "the pattern is not valid UTF-8");
  if (strchr (source, '\n') != NULL)
    return fail_with (error, ERROR_USAGE, "the pattern has several lines, but lines are matched one by one");
  return TRUE;
}

static pcre2_code *
compile (const Pattern *pattern, guint32 options, GError **error)
{
  options |= PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | PCRE2_NEVER_BACKSLASH_C;
  options |= pattern->ignore_case ? PCRE2_CASELESS : 0;
  int status = 0;
  PCRE2_SIZE offset = 0;
  pcre2_code *code =
      pcre2_compile ((PCRE2_SPTR)pattern->regex, PCRE2_ZERO_TERMINATED, options, &status, &offset, NULL);
  if (code == NULL)
    {
      PCRE2_UCHAR reason[256];
      pcre2_get_error_message (status, reason, sizeof reason);
      return fail_null_with (error, ERROR_USAGE, "\"%s\" is not a valid regular expression: %s at offset %zu",
                             pattern->source, (const char *)reason, offset);
    }
  /* Where the system forbids JIT code, pcre2_match () interprets the pattern. */
  pcre2_jit_compile (code, PCRE2_JIT_COMPLETE);
  return code;
}

Pattern *
pattern_new (const char *source, PatternFlags flags, GError **error)
{
  if (!check_source (source, error))
    return NULL;

  g_autoptr (Pattern) pattern = g_new0 (Pattern, 1);
  pattern->source = g_strdup (source);
  pattern->regex = flags & PATTERN_LITERAL ? g_regex_escape_string (source, -1) : g_strdup (source);
  pattern->ignore_case =
      (flags & PATTERN_IGNORE_CASE) || ((flags & PATTERN_SMART_CASE) && !has_capital (pattern->regex));
  pattern->quick = compile (pattern, 0, error);
  if (pattern->quick == NULL)
    return NULL;

  g_autoptr (RegexTree) tree = regex_tree_parse (pattern->regex, pattern->ignore_case);
  pattern->literals = regex_tree_literals (tree);
  pattern->exact_case = tree->letter_case == REGEX_EXACT_CASE;
  pattern->match = pcre2_match_data_create (1, NULL);
  pattern->quick_limits = pcre2_match_context_create (NULL);
  pcre2_set_match_limit (pattern->quick_limits, QUICK_MATCH_LIMIT);
  pattern->budget = BUDGET_STEPS;
  return g_steal_pointer (&pattern);
}

void
pattern_free (Pattern *pattern)
{
  g_free (pattern->source);
  g_free (pattern->regex);
  g_clear_pointer (&pattern->literals, g_ptr_array_unref);
  pcre2_code_free (pattern->quick);
  pcre2_code_free (pattern->counted);
  pcre2_match_context_free (pattern->quick_limits);
  pcre2_match_data_free (pattern->match);
  g_free (pattern);
}

const char *
pattern_source (const Pattern *pattern)
{
  return pattern->source;
}

static int
count_step (pcre2_callout_block *step, void *data)
{
  Pattern *pattern = data;
  pattern->budget -= STEPS_PER_ITEM + ABS ((gint64)step->current_position - (gint64)pattern->position);
  pattern->position = step->current_position;
  return pattern->budget < 0 ? PCRE2_ERROR_CALLOUT : 0;
}

static int
match_counted (Pattern *pattern, const char *line, gsize length)
{
  if (pattern->counted == NULL)
    pattern->counted = compile (pattern, PCRE2_AUTO_CALLOUT, NULL);
  if (g_private_get (&jit_stack) == NULL)
    g_private_set (&jit_stack, pcre2_jit_stack_create (JIT_STACK_MIN, JIT_STACK_MAX, NULL));

  pcre2_match_context *limits = pcre2_match_context_create (NULL);
  pcre2_set_callout (limits, count_step, pattern);
  pcre2_set_match_limit (limits, BUDGET_STEPS);
  pcre2_set_heap_limit (limits, JIT_STACK_MAX >> 10);
  pcre2_jit_stack_assign (limits, NULL, g_private_get (&jit_stack));
  pattern->position = 0;

  /* The callouts make a pattern larger. One that no longer fits has only the match limit to stop it. */
  const pcre2_code *code = pattern->counted != NULL ? pattern->counted : pattern->quick;
  int status = pcre2_match (code, (PCRE2_SPTR)line, length, 0, 0, pattern->match, limits);
  pcre2_match_context_free (limits);
  return status;
}

PatternResult
pattern_match (Pattern *pattern, const char *line, gssize length)
{
  gsize size = length < 0 ? strlen (line) : (gsize)length;
  pattern->budget = MIN (BUDGET_STEPS, pattern->budget + (gint64)size * STEPS_EARNED_PER_BYTE);

  int status = PCRE2_ERROR_MATCHLIMIT;
  if (size <= QUICK_MAX_LINE)
    status =
        pcre2_match (pattern->quick, (PCRE2_SPTR)line, size, 0, 0, pattern->match, pattern->quick_limits);
  if (status < PCRE2_ERROR_NOMATCH)
    status = match_counted (pattern, line, size);
  if (status >= PCRE2_ERROR_NOMATCH)
    return status >= 0 ? PATTERN_MATCH : PATTERN_NO_MATCH;

  pattern->budget = BUDGET_STEPS;
  return PATTERN_RUNAWAY;
}

gsize
pattern_match_start (const Pattern *pattern)
{
  return pcre2_get_ovector_pointer (pattern->match)[0];
}

gsize
pattern_match_end (const Pattern *pattern)
{
  return pcre2_get_ovector_pointer (pattern->match)[1];
}

gboolean
pattern_fail_runaway (const Pattern *pattern, GError **error)
{
  return fail_with (error, ERROR_TOO_LARGE,
                    "the regular expression \"%s\" was stopped because it takes too many steps; "
                    "avoid nested repeats such as (a+)+ and several .* in a row",
                    pattern->source);
}

gboolean
pattern_has_exact_case (const Pattern *pattern)
{
  return pattern->exact_case;
}

GPtrArray *
pattern_literals (const Pattern *pattern)
{
  return pattern->literals;
}

char *
pattern_outline (const Pattern *pattern)
{
  g_autoptr (RegexTree) tree = regex_tree_parse (pattern->regex, pattern->ignore_case);
  return regex_tree_outline (tree);
}
