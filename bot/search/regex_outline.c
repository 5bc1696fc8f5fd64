/* A regular expression rewritten with nothing but byte sets, groups and repeats. PCRE2 says what each class
 * holds, so no difference between its syntax and Vectorscan's can lose a match. */
#include "bot/search/regex_tree.h"

#include <pcre2.h>

/* Higher counts are loosened, since Vectorscan's compile time grows with them. */
#define MAX_COUNT 32
#define MAX_ATOMS 128
#define ASCII_COUNT 128

typedef struct
{
  GString *text;
  RegexCase letter_case;
  guint atoms;
} RegexOutline;

static void write_node (RegexOutline *outline, const RegexNode *node);

static void
mark_members (const char *class, guint32 options, gboolean *members)
{
  int code = 0;
  PCRE2_SIZE offset = 0;
  pcre2_code *compiled =
      pcre2_compile ((PCRE2_SPTR) class, PCRE2_ZERO_TERMINATED, options | PCRE2_UTF, &code, &offset, NULL);
  pcre2_match_data *match = pcre2_match_data_create (1, NULL);
  for (guchar c = 0; c < ASCII_COUNT; c++)
    members[c] |= pcre2_match (compiled, &c, 1, 0, 0, match, NULL) != PCRE2_ERROR_NOMATCH;
  pcre2_match_data_free (match);
  pcre2_code_free (compiled);
}

static void
write_class (RegexOutline *outline, const char *class)
{
  gboolean members[ASCII_COUNT] = { 0 };
  if (outline->letter_case != REGEX_IGNORE_CASE)
    mark_members (class, 0, members);
  if (outline->letter_case != REGEX_EXACT_CASE)
    mark_members (class, PCRE2_CASELESS, members);
  members['\n'] = FALSE;

  g_string_append_c (outline->text, '[');
  gsize start = outline->text->len;
  for (guint c = 0; c < ASCII_COUNT; c++)
    if (members[c])
      g_string_append_printf (outline->text, "\\x%02x", c);
  g_string_append (outline->text, outline->text->len > start ? "]" : "\\xff]");
  outline->atoms++;
}

static void
write_text (RegexOutline *outline, const GString *text)
{
  for (const char *c = text->str; *c != '\0'; c++)
    if (outline->letter_case != REGEX_EXACT_CASE && g_ascii_isalpha (*c))
      g_string_append_printf (outline->text, "[%c%c]", g_ascii_tolower (*c), g_ascii_toupper (*c));
    else
      g_string_append_printf (outline->text, "\\x%02x", (guchar)*c);
  outline->atoms += text->len;
}

static void
write_repeat (RegexOutline *outline, const RegexNode *node)
{
  const RegexNode *child = node->children->pdata[0];
  guint most = child->kind == REGEX_CLASS || child->kind == REGEX_TEXT ? MAX_COUNT : 1;
  g_string_append (outline->text, "(?:");
  write_node (outline, child);
  if (node->max > most)
    g_string_append_printf (outline->text, "){%u,}", MIN (node->min, most));
  else
    g_string_append_printf (outline->text, "){%u,%u}", node->min, MAX (node->max, 1));
}

static void
write_children (RegexOutline *outline, const RegexNode *node, const char *separator)
{
  g_string_append (outline->text, "(?:");
  for (guint i = 0; i < node->children->len && outline->atoms <= MAX_ATOMS; i++)
    {
      g_string_append (outline->text, i > 0 ? separator : "");
      write_node (outline, node->children->pdata[i]);
    }
  g_string_append_c (outline->text, ')');
}

static void
write_node (RegexOutline *outline, const RegexNode *node)
{
  if (node->kind == REGEX_TEXT)
    write_text (outline, node->text);
  else if (node->kind == REGEX_CLASS)
    write_class (outline, node->text->str);
  else if (node->kind == REGEX_ANYTHING)
    g_string_append (outline->text, "[^\\n]*");
  else if (node->kind == REGEX_REPEAT)
    write_repeat (outline, node);
  else if (node->kind == REGEX_SEQUENCE || node->kind == REGEX_CHOICE)
    write_children (outline, node, node->kind == REGEX_CHOICE ? "|" : "");
}

static gboolean
can_be_empty (const RegexNode *node)
{
  if (node->children == NULL)
    return node->kind != REGEX_TEXT && node->kind != REGEX_CLASS;
  guint empty = 0;
  for (guint i = 0; i < node->children->len; i++)
    empty += can_be_empty (node->children->pdata[i]);
  if (node->kind == REGEX_CHOICE)
    return empty > 0;
  return empty == node->children->len || (node->kind == REGEX_REPEAT && node->min == 0);
}

static RegexKind
kind_of_child (const RegexNode *node, guint index)
{
  return ((const RegexNode *)node->children->pdata[index])->kind;
}

char *
regex_tree_outline (const RegexTree *tree)
{
  const RegexNode *root = tree->root;
  if (can_be_empty (root))
    return NULL;

  /* Vectorscan takes anchors only at the very ends. */
  RegexOutline outline = { g_string_new (NULL), tree->letter_case };
  if (kind_of_child (root, 0) == REGEX_LINE_START)
    g_string_append (outline.text, "(?m)^");
  write_node (&outline, root);
  if (kind_of_child (root, root->children->len - 1) == REGEX_LINE_END)
    g_string_append (outline.text, "\\r?(?m)$");
  return g_string_free (outline.text, outline.atoms > MAX_ATOMS);
}
