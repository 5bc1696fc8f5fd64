/* Runs the table of tool_table.c, as one regex that is compiled to machine code. */
#include "bot/text/tools.h"

#include "bot/text/tool_table.h"
#include "bot/util/json.h"

#include <pcre2.h>
#include <string.h>

#define MAX_GROUPS 4 /* the whole match, a name, a file and a message */

typedef struct
{
  pcre2_code *any_rule; /* tells which rule matches, and captures nothing */
  GPtrArray *rules;     /* each by itself, or NULL if it has no group */
  pcre2_code *foreign, *crash, *comparison, *passing;
} Compiled;

static pcre2_code *
compile (const char *pattern, guint32 options)
{
  int code = 0;
  PCRE2_SIZE offset = 0;
  pcre2_code *regex = pcre2_compile ((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED,
                                     options | PCRE2_DUPNAMES | PCRE2_UTF, &code, &offset, NULL);
  if (regex == NULL)
    g_error ("the table of tools has a bad regex before: %.40s", pattern + offset);
  pcre2_jit_compile (regex, PCRE2_JIT_COMPLETE);
  return regex;
}

static const Compiled *
compiled (void)
{
  static Compiled *shared;
  if (g_once_init_enter (&shared))
    {
      Compiled *all = g_new (Compiled, 1);
      g_autoptr (GString) any = g_string_new (NULL);
      all->rules = g_ptr_array_new ();
      for (guint i = 0; tool_rules[i].pattern != NULL; i++)
        {
          const char *pattern = tool_rules[i].pattern;
          g_string_append_printf (any, "%s(?:%s)(*:%u)", i > 0 ? "|" : "", pattern, i);
          gboolean captures = g_regex_match_simple ("\\(\\?<[a-z]", pattern, 0, 0);
          g_ptr_array_add (all->rules, captures ? compile (pattern, PCRE2_ANCHORED) : NULL);
        }
      g_string_replace (any, "(?<name>", "(?:", 0);
      g_string_replace (any, "(?<file>", "(?:", 0);
      g_string_replace (any, "(?<message>", "(?:", 0);
      all->any_rule = compile (any->str, PCRE2_ANCHORED);
      all->foreign = compile (foreign_frames, 0);
      all->crash = compile (crash_messages, 0);
      all->comparison = compile (comparisons, 0);
      all->passing = compile (passing_cases, 0);
      g_once_init_leave (&shared, all);
    }
  return shared;
}

/* The thread's match data after a match, or NULL. */
static pcre2_match_data *
run (const pcre2_code *regex, const char *text)
{
  static GPrivate kept = G_PRIVATE_INIT ((GDestroyNotify)pcre2_match_data_free);
  pcre2_match_data *data = g_private_get (&kept);
  if (data == NULL)
    g_private_set (&kept, data = pcre2_match_data_create (MAX_GROUPS, NULL));
  return pcre2_match (regex, (PCRE2_SPTR)text, strlen (text), 0, PCRE2_NO_UTF_CHECK, data, NULL) >= 0 ? data
                                                                                                      : NULL;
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

gboolean
tools_recognise (const char *text, ToolLine *out_line)
{
  pcre2_match_data *data = run (compiled ()->any_rule, text);
  if (data == NULL)
    return FALSE;

  guint index = g_ascii_strtoull ((const char *)pcre2_get_mark (data), NULL, 10);
  *out_line = (ToolLine){ tool_rules[index].kind, tool_rules[index].traits };
  const pcre2_code *rule = compiled ()->rules->pdata[index];
  if (rule != NULL && run (rule, text) != NULL)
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
  return run (compiled ()->foreign, frame) != NULL;
}

gboolean
tools_line_passes (const char *text)
{
  return run (compiled ()->passing, text) != NULL;
}

LineTrait
tools_message_traits (const char *message)
{
  return (run (compiled ()->crash, message) != NULL ? TRAIT_CRASH : 0)
         | (run (compiled ()->comparison, message) != NULL ? TRAIT_COMPARES : 0);
}

void
tools_unwrap_event (char *line)
{
  char *object = strchr (line, '{');
  if (object == NULL || object[1] != '"' || strstr (object, "\"Action\":\"") == NULL)
    return;
  g_autoptr (json_object) event = json_parse (object, -1, NULL);
  if (json_get_string (event, "Action") == NULL)
    return;
  const char *output = json_get_string (event, "Output");
  g_strlcpy (line, output != NULL ? output : "", strlen (line) + 1);
  g_strchomp (line);
}
