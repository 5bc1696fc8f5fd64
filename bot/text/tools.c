/* Runs the table of tool_table.c, most of it as one regex that is compiled to machine code. */
#include "bot/text/tools.h"

#include "bot/text/tool_table.h"
#include "bot/util/json.h"

#include <pcre2.h>
#include <stdbool.h>
#include <string.h>

#define MAX_GROUPS 4 /* the whole match, a name, a file and a message */
#define NO_RULE G_MAXUINT
#define CUE_START 3
#define CUE_SLOTS 4096
#define OPENING_LENGTH 24
#define KNOWN_OPENINGS 8192

typedef struct
{
  pcre2_code *uncued;            /* tells which of the rules without a cue matches, and captures nothing */
  GArray *cued;                  /* the indexes of the others */
  pcre2_code **alone;            /* each rule by itself, compiled when it is first needed */
  guint32 cue_starts[CUE_SLOTS]; /* by cue_slot (): the cue_bit () of each cue that starts so */
} ToolRuleSet;

/* By the first three bytes of @text. */
static guint
cue_slot (const char *text)
{
  return ((guchar)text[0] << 6 ^ (guchar)text[1] << 3 ^ (guchar)text[2]) % CUE_SLOTS;
}

static guint32
cue_bit (guint place)
{
  return 1U << place % 32;
}

static void
add_cued_rule (ToolRuleSet *set, guint index)
{
  g_assert (strlen (tool_rules[index].cue) >= CUE_START);
  set->cue_starts[cue_slot (tool_rules[index].cue)] |= cue_bit (set->cued->len);
  g_array_append_val (set->cued, index);
}

static pcre2_code *
compile (const char *pattern, guint32 options, guint32 jit_mode)
{
  int code = 0;
  PCRE2_SIZE offset = 0;
  pcre2_code *regex = pcre2_compile ((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED,
                                     options | PCRE2_DUPNAMES | PCRE2_UTF, &code, &offset, NULL);
  if (regex == NULL)
    g_error ("the table of tools has a bad regex before: %.40s", pattern + offset);
  pcre2_jit_compile (regex, jit_mode);
  return regex;
}

static const ToolRuleSet *
rule_set (void)
{
  static ToolRuleSet *shared;
  if (g_once_init_enter (&shared))
    {
      ToolRuleSet *set = g_new0 (ToolRuleSet, 1);
      g_autoptr (GString) any = g_string_new (NULL);
      set->cued = g_array_new (FALSE, FALSE, sizeof (guint));
      guint count = 0;
      for (; tool_rules[count].pattern != NULL; count++)
        if (tool_rules[count].cue != NULL)
          add_cued_rule (set, count);
        else
          g_string_append_printf (any, "%s(?:%s)(*:%u)", any->len > 0 ? "|" : "", tool_rules[count].pattern,
                                  count);
      g_string_replace (any, "(?<name>", "(?:", 0);
      g_string_replace (any, "(?<file>", "(?:", 0);
      g_string_replace (any, "(?<message>", "(?:", 0);
      set->uncued = compile (any->str, PCRE2_ANCHORED, PCRE2_JIT_PARTIAL_SOFT);
      set->alone = g_new0 (pcre2_code *, count);
      g_once_init_leave (&shared, set);
    }
  return shared;
}

static const pcre2_code *
compile_once (pcre2_code **kept, const char *pattern, guint32 options)
{
  if (g_once_init_enter (kept))
    g_once_init_leave (kept, compile (pattern, options, PCRE2_JIT_COMPLETE));
  return *kept;
}

static const pcre2_code *
rule_alone (guint index)
{
  return compile_once (&rule_set ()->alone[index], tool_rules[index].pattern, PCRE2_ANCHORED);
}

/* A thread's own. It remembers how lines start, since a log has few distinct starts and most of them rule
 * out every rule without a cue. */
typedef struct
{
  pcre2_match_data *data;
  struct
  {
    char text[OPENING_LENGTH];
    bool may_match;
  } openings[KNOWN_OPENINGS];
} Recogniser;

static void
recogniser_free (gpointer data)
{
  pcre2_match_data_free (((Recogniser *)data)->data);
  g_free (data);
}

static Recogniser *
recogniser_of_thread (void)
{
  static GPrivate kept = G_PRIVATE_INIT (recogniser_free);
  Recogniser *recogniser = g_private_get (&kept);
  if (recogniser == NULL)
    {
      g_private_set (&kept, recogniser = g_new0 (Recogniser, 1));
      recogniser->data = pcre2_match_data_create (MAX_GROUPS, NULL);
    }
  return recogniser;
}

/* The thread's match data after a match, or NULL. */
static pcre2_match_data *
run (const pcre2_code *regex, const char *text)
{
  pcre2_match_data *data = recogniser_of_thread ()->data;
  int found = pcre2_match (regex, (PCRE2_SPTR)text, strlen (text), 0, PCRE2_NO_UTF_CHECK, data, NULL);
  return found >= 0 ? data : NULL;
}

/* Gives PCRE2_ERROR_PARTIAL where more text could have made a match. */
static int
run_uncued (Recogniser *recogniser, const char *text, gsize length)
{
  return pcre2_match (rule_set ()->uncued, (PCRE2_SPTR)text, length, 0,
                      PCRE2_NO_UTF_CHECK | PCRE2_PARTIAL_SOFT, recogniser->data, NULL);
}

static gboolean
opening_may_match (Recogniser *recogniser, const char *text)
{
  guint64 words[OPENING_LENGTH / sizeof (guint64)], hash = 0;
  memcpy (words, text, sizeof words);
  for (gsize i = 0; i < G_N_ELEMENTS (words); i++)
    hash = (hash ^ words[i] ^ hash >> 32) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
  guint slot = (hash >> 48) % KNOWN_OPENINGS;
  if (memcmp (recogniser->openings[slot].text, text, OPENING_LENGTH) != 0)
    {
      memcpy (recogniser->openings[slot].text, text, OPENING_LENGTH);
      recogniser->openings[slot].may_match =
          run_uncued (recogniser, text, OPENING_LENGTH) != PCRE2_ERROR_NOMATCH;
    }
  return recogniser->openings[slot].may_match;
}

static guint
find_uncued_rule (const char *text, gsize length)
{
  Recogniser *recogniser = recogniser_of_thread ();
  /* An opening must not end inside a character. */
  gboolean has_opening = length > OPENING_LENGTH && (guchar)text[OPENING_LENGTH - 1] < 0x80;
  if ((has_opening && !opening_may_match (recogniser, text)) || run_uncued (recogniser, text, length) < 0)
    return NO_RULE;
  return g_ascii_strtoull ((const char *)pcre2_get_mark (recogniser->data), NULL, 10);
}

static Stretch
group (const pcre2_code *regex, pcre2_match_data *data, const char *text, const char *name)
{
  int number = pcre2_substring_number_from_name (regex, (PCRE2_SPTR)name);
  PCRE2_SIZE length = 0;
  if (number < 0 || pcre2_substring_length_bynumber (data, number, &length) < 0)
    return (Stretch){ 0 };
  return (Stretch){ text + pcre2_get_ovector_pointer (data)[2 * number], length };
}

static guint
find_rule (const char *text)
{
  const ToolRuleSet *set = rule_set ();
  gsize length = strlen (text);
  guint uncued = find_uncued_rule (text, length);
  guint32 cues = 0; /* that it may have: one pass costs less than a search for each */
  for (gsize i = 0; i + CUE_START <= length; i++)
    cues |= set->cue_starts[cue_slot (text + i)];
  for (guint i = 0; cues != 0 && i < set->cued->len; i++)
    {
      guint index = g_array_index (set->cued, guint, i);
      if (index < uncued && cues & cue_bit (i) && strstr (text, tool_rules[index].cue) != NULL
          && run (rule_alone (index), text) != NULL)
        return index;
    }
  return uncued;
}

gboolean
tools_recognise (const char *text, ToolLine *out_line)
{
  guint index = find_rule (text);
  if (index == NO_RULE)
    return FALSE;

  *out_line = (ToolLine){ tool_rules[index].kind, tool_rules[index].traits };
  const pcre2_code *rule = strstr (tool_rules[index].pattern, "(?<") != NULL ? rule_alone (index) : NULL;
  pcre2_match_data *data = rule != NULL ? run (rule, text) : NULL;
  if (data != NULL)
    {
      out_line->name = group (rule, data, text, "name");
      out_line->file = group (rule, data, text, "file");
      out_line->message = group (rule, data, text, "message");
    }
  return TRUE;
}

gboolean
tools_frame_is_foreign (const char *frame)
{
  static pcre2_code *foreign;
  return run (compile_once (&foreign, foreign_frames, 0), frame) != NULL;
}

gboolean
tools_line_passes (const char *text)
{
  static pcre2_code *passing;
  return run (compile_once (&passing, passing_cases, 0), text) != NULL;
}

LineTrait
tools_message_traits (const char *message)
{
  static pcre2_code *crash, *comparison;
  return (run (compile_once (&crash, crash_messages, 0), message) != NULL ? TRAIT_CRASH : 0)
         | (run (compile_once (&comparison, comparisons, 0), message) != NULL ? TRAIT_COMPARES : 0);
}

gboolean
tools_is_assertion (const char *message)
{
  static pcre2_code *assertion;
  return run (compile_once (&assertion, assertion_heads, 0), message) != NULL;
}

gboolean
tools_expects_error (const char *text)
{
  static pcre2_code *matcher;
  return run (compile_once (&matcher, error_matchers, 0), text) != NULL;
}

gboolean
tools_shows_string (const char *line)
{
  static pcre2_code *shown;
  g_autofree char *valid = g_utf8_make_valid (line, -1);
  return run (compile_once (&shown, compared_strings, 0), valid) != NULL;
}

void
tools_unwrap_event (char *line)
{
  static const char *const keys[] = { "Output", "output", "stdout", "message", "text" };
  char *object = strchr (line, '{');
  if (object == NULL || object[1 + (object[1] == ' ')] != '"'
      || (strstr (object, "\"Action\":") == NULL && strstr (object, "\"event\":") == NULL))
    return;
  g_autoptr (json_object) event = json_parse (object, -1, NULL);
  gboolean is_of_tests = json_get_string (event, "Action") != NULL
                         || (json_get_string (event, "event") != NULL && json_get (event, "level") == NULL);
  const char *output = NULL;
  for (guint i = 0; output == NULL && i < G_N_ELEMENTS (keys); i++)
    output = json_get_string (event, keys[i]);
  if (!is_of_tests
      || (output == NULL && (json_get (event, "error") != NULL || json_get (event, "err") != NULL)))
    return;
  g_strlcpy (line, output != NULL ? output : "", strlen (line) + 1);
  g_strchomp (line);
}
