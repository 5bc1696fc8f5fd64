#include "bot/match/line_kind.h"

#include "bot/match/words.h"
#include "bot/read/prefix.h"
#include "bot/read/shape.h"

#include <string.h>

#define MIN_TITLE_WORDS 2

/* Programs leave out most of the grammar words that a sentence has. */
#define FLUENT_FILLERS 3
#define FLUENT_SHARE 0.25

static gboolean
ends_with_fault (const char *word, gsize length)
{
  static const char *const endings[] = { "Error", "Exception", "Failed", "Failure", "BackOff", "NotReady" };
  for (guint i = 0; i < G_N_ELEMENTS (endings); i++)
    {
      gsize ending = strlen (endings[i]);
      if (length > ending && memcmp (word + length - ending, endings[i], ending) == 0)
        return TRUE;
    }
  return FALSE;
}

static gboolean
reports_fault (const char *masked)
{
  g_autoptr (GArray) words = words_split (masked);
  for (guint i = 0; i < words->len; i++)
    {
      const Word *word = &g_array_index (words, Word, i);
      if (word->usage & USAGE_FAULT || word->is_stock || ends_with_fault (masked + word->start, word->length))
        return TRUE;
    }
  return FALSE;
}

/* Java and JavaScript, perhaps after a logger's tag. */
static gboolean
is_at_frame (const char *masked)
{
  if (g_str_has_suffix (masked, ".java:<n>)") || g_str_has_suffix (masked, "(Native Method)"))
    return strstr (masked, "Exception: ") == NULL;
  gsize tag = strcspn (masked, " ");
  const char *at = tag > 0 && masked[tag - 1] == ':' && masked[tag] == ' ' ? masked + tag + 1 : masked;
  return g_str_has_prefix (at, "at ") && strpbrk (at, "(/") != NULL && strpbrk (at, ".<") != NULL;
}

static gboolean
is_frame (const char *masked)
{
  /* gdb, Rust, Python, Ruby and Go */
  static const char *const starts[] = {
    "#<n> ", "<n>: <id> ", "File \"", "from <path>", "created by ", NULL
  };
  static const char *const starts_without_message[] = { "<n> <id> ", "<path>/", NULL };
  gboolean is_apple = strstr (masked, " <id> ") != NULL && g_str_has_suffix (masked, " + <n>");
  if (is_apple || is_at_frame (masked))
    return TRUE;
  gboolean may_be_call = strchr (masked, ' ') == NULL || strstr (masked, "(<id>, ") != NULL
                         || strstr (masked, "({<id>, ") != NULL;
  if (may_be_call)
    return strchr (masked, '.') != NULL
           && (g_str_has_suffix (masked, ")") || g_str_has_suffix (masked, ":<n>"));
  return shape_length_any (masked, starts) > 0
         || (shape_length_any (masked, starts_without_message) > 0 && strstr (masked, ": ") == NULL);
}

/* "[sig-node] Pods should ...": tags, of which one is no plain word, and then a title. */
static gboolean
is_tagged_title (const char *text)
{
  guint tags = 0;
  gboolean has_label = FALSE;
  while (*text == '[')
    {
      gsize length = strcspn (text, "]");
      if (text[length] != ']' || !g_ascii_isalpha (text[1]) || memchr (text, '@', length) != NULL)
        return FALSE;
      has_label |= strcspn (text, "-:") < length;
      tags++;
      text += length + 1;
      text += *text == ' ';
    }
  guint spaces = 0;
  for (const char *c = text; *c != '\0'; c++)
    spaces += *c == ' ';
  return (has_label || tags > 1 || g_str_has_suffix (text, "]")) && spaces + 1 >= MIN_TITLE_WORDS
         && strstr (text, ": ") == NULL;
}

static char *
tagged_test_name (const char *line)
{
  if (is_tagged_title (line))
    return g_strdup (line);
  const char *quoted = strstr (line, "\"[");
  const char *end = quoted != NULL ? strrchr (quoted, '"') : NULL;
  if (end != quoted)
    {
      g_autofree char *name = g_strndup (quoted + 1, end - quoted - 1);
      return is_tagged_title (name) ? g_steal_pointer (&name) : NULL;
    }
  const char *inside = strstr (line, " [sig-");
  return inside != NULL && is_tagged_title (inside + 1) ? g_strdup (inside + 1) : NULL;
}

char *
line_test_name (const char *line)
{
  /* Go's and pytest's reports of a failed test; the name is the next word. */
  static const char *const reports[] = { "--- FAIL: ", "=== RUN ", "FAIL: ", "FAILED " };
  line += prefix_read (line).length;
  for (guint i = 0; i < G_N_ELEMENTS (reports); i++)
    if (g_str_has_prefix (line, reports[i]))
      {
        const char *name = line + strlen (reports[i]) + strspn (line + strlen (reports[i]), " ");
        g_autofree char *word = g_strndup (name, strcspn (name, " "));
        if (strcasestr (word, "test") != NULL && strstr (name, " - ") == NULL)
          return g_steal_pointer (&word);
      }
  return strchr (line, '[') != NULL ? tagged_test_name (line) : NULL;
}

/* `reason: Failed`, from a dump of some object's state. */
static gboolean
is_field (const char *masked)
{
  const char *key = masked + (*masked == '"');
  gsize length = strcspn (key, "\": ");
  const char *value = key + length + (key[length] == '"');
  return g_ascii_islower (*key) && *value == ':' && !shape_is_one_of (key, length, " error panic fatal ")
         && strchr (value + 1 + (value[1] == ' '), ' ') == NULL;
}

SignatureKind
line_kind (const char *line, const char *masked)
{
  g_autofree char *test = line_test_name (line);
  if (test != NULL)
    return SIGNATURE_TEST;
  if (is_frame (masked))
    return SIGNATURE_FRAME;
  if (g_str_has_prefix (masked, "note: ") || g_str_has_prefix (masked, "help: ")
      || g_str_has_prefix (masked, "warning: "))
    return SIGNATURE_OUTPUT;
  if (is_field (masked))
    return SIGNATURE_OUTPUT;
  return prefix_read (line).is_error || reports_fault (masked) ? SIGNATURE_MESSAGE : SIGNATURE_OUTPUT;
}

double
line_substance (const char *masked)
{
  g_autoptr (GArray) words = words_split (masked);
  double substance = 0;
  for (guint i = 0; i < words->len; i++)
    substance += word_substance (&g_array_index (words, Word, i));
  return substance;
}

/* People put links in their sentences, so only what stands outside them counts. */
static int
count_machine_marks (const char *masked)
{
  static const char *const marks[] = { ": ",     "=",          "::", "<id>", "<ip>", "<node>", "<path>",
                                       "<time>", "<duration>", "{",  "(",    "\"",   "/" };
  g_autofree char *text = g_strdup (masked);
  for (char *url = strstr (text, "://"); url != NULL; url = strstr (url, "://"))
    memset (url, '.', strcspn (url, " \""));

  int count = 0;
  for (guint i = 0; i < G_N_ELEMENTS (marks); i++)
    count += strstr (text, marks[i]) != NULL;
  return count;
}

static int
count_human_marks (const char *masked)
{
  g_autoptr (GArray) words = words_split (masked);
  int personal = 0;
  guint fillers = 0;
  for (guint i = 0; i < words->len; i++)
    {
      const Word *word = &g_array_index (words, Word, i);
      personal += word->usage & USAGE_PERSONAL && masked[word->start + word->length] != '/';
      fillers += (word->usage & USAGE_FILLER) != 0;
    }
  gboolean is_sentence = g_ascii_isupper (*masked) && g_str_has_suffix (masked, ".");
  gboolean is_fluent = fillers >= FLUENT_FILLERS && fillers >= FLUENT_SHARE * words->len;
  return 2 * personal + is_sentence + is_fluent + (fillers >= 3 * FLUENT_FILLERS)
         + g_str_has_prefix (masked, "- ");
}

gboolean
line_is_prose (const char *line, const char *masked)
{
  gsize indent = strspn (line, " \t");
  if (prefix_read (line).length > indent || is_frame (masked))
    return FALSE;
  if (g_str_has_suffix (masked, "?") || g_str_has_suffix (masked, ":"))
    return TRUE;

  gboolean is_labelled_fault = strstr (masked, ": ") != NULL && reports_fault (masked);
  int machine = count_machine_marks (masked) + is_labelled_fault + (indent > 1) + g_ascii_islower (*masked);
  return machine - count_human_marks (masked) < 2;
}

gboolean
line_is_code (const char *masked)
{
  static const char *const starts[] = { "$ ", "# ", "#[", "#![", "#include", "// ", "/* ", "* ", "% ", NULL };
  for (guint i = 0; starts[i] != NULL; i++)
    if (g_str_has_prefix (masked, starts[i]))
      return TRUE;
  gsize length = strlen (masked);
  gboolean is_labelled = strcasestr (masked, "error") != NULL && strstr (masked, ": ") != NULL;
  return strstr (masked, "]# ") != NULL || strstr (masked, "$ ") != NULL
         || (length > 0 && strchr ("{;", masked[length - 1]) != NULL && !is_labelled);
}
