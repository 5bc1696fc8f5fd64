#include "bot/search/regex_tree.h"

#include <string.h>

typedef struct
{
  const char *at;
  gboolean quoting; /* between \Q and \E */
  gboolean folds;   /* some part may ignore case */
  gboolean has_case_switch;
  gboolean gave_up;
} RegexParser;

static RegexNode *parse_choice (RegexParser *parser);

static void
node_free (RegexNode *node)
{
  if (node->text != NULL)
    g_string_free (node->text, TRUE);
  g_clear_pointer (&node->children, g_ptr_array_unref);
  g_free (node);
}

static RegexNode *
node_new (RegexKind kind)
{
  RegexNode *node = g_new0 (RegexNode, 1);
  node->kind = kind;
  if (kind == REGEX_SEQUENCE || kind == REGEX_CHOICE || kind == REGEX_REPEAT)
    node->children = g_ptr_array_new_with_free_func ((GDestroyNotify)node_free);
  return node;
}

/* A node of the next @length bytes. */
static RegexNode *
take (RegexParser *parser, RegexKind kind, gsize length)
{
  RegexNode *node = node_new (kind);
  node->text = g_string_new_len (parser->at, (gssize)length);
  parser->at += length;
  return node;
}

static RegexNode *
give_up (RegexParser *parser)
{
  parser->gave_up = TRUE;
  parser->at += strlen (parser->at);
  return node_new (REGEX_ANYTHING);
}

static gboolean
skip (RegexParser *parser, const char *prefix)
{
  if (!g_str_has_prefix (parser->at, prefix))
    return FALSE;
  parser->at += strlen (prefix);
  return TRUE;
}

static gboolean
is_one_of (char c, const char *set)
{
  return c != '\0' && strchr (set, c) != NULL;
}

/* Prefilters fold only ASCII, so another letter is no fixed text when case is ignored. */
static RegexNode *
parse_character (RegexParser *parser)
{
  gsize length = g_utf8_next_char (parser->at) - parser->at;
  return take (parser, length > 1 && parser->folds ? REGEX_CLASS : REGEX_TEXT, length);
}

/* The length of \x41, \x{41}, \pL or \p{L}. */
static gsize
coded_escape_length (const char *escape)
{
  if (escape[2] == '{')
    return strcspn (escape, "}") + 1;
  if (escape[1] != 'x')
    return 3;
  if (!g_ascii_isxdigit (escape[2]))
    return 2;
  return g_ascii_isxdigit (escape[3]) ? 4 : 3;
}

static RegexNode *
parse_escape (RegexParser *parser)
{
  char letter = parser->at[1];
  if (!g_ascii_isalnum (letter))
    {
      parser->at++;
      return parse_character (parser);
    }
  if (is_one_of (letter, "dDsSwWhHvVaefnrt") || (letter == 'N' && parser->at[2] != '{'))
    return take (parser, REGEX_CLASS, 2);
  if (is_one_of (letter, "xpP"))
    return take (parser, REGEX_CLASS, coded_escape_length (parser->at));
  if (is_one_of (letter, "bBAZzGK"))
    return take (parser, REGEX_EMPTY, 2);
  if (is_one_of (letter, "RX") || (is_one_of (letter, "123456789") && !g_ascii_isdigit (parser->at[2])))
    return take (parser, REGEX_ANYTHING, 2);
  return give_up (parser);
}

/* The length of the [:name:] at @text, or 0. */
static gsize
posix_class_length (const char *text)
{
  if (!g_str_has_prefix (text, "[:"))
    return 0;
  gsize length = 2 + strspn (text + 2, "^abcdefghijklmnopqrstuvwxyz");
  return g_str_has_prefix (text + length, ":]") ? length + 2 : 0;
}

static RegexNode *
parse_class (RegexParser *parser)
{
  const char *end = parser->at + 1;
  end += *end == '^';
  end += *end == ']';
  while (*end != ']')
    {
      gsize posix = posix_class_length (end);
      gboolean odd_bracket = posix == 0 && *end == '[' && is_one_of (end[1], ":.=");
      if (*end == '\0' || odd_bracket || (*end == '\\' && is_one_of (end[1], "QEc")))
        return give_up (parser);
      end += posix > 0 ? posix : 1 + (*end == '\\');
    }
  return take (parser, REGEX_CLASS, end + 1 - parser->at);
}

static RegexNode *
parse_group_body (RegexParser *parser)
{
  RegexNode *body = parse_choice (parser);
  skip (parser, ")");
  return body;
}

/* What follows (? when it is a list of options: (?i) or (?i:body). */
static RegexNode *
parse_options (RegexParser *parser)
{
  gsize length = strspn (parser->at, "imnsJU^-");
  if (strcspn (parser->at, "i^") < length)
    parser->has_case_switch = parser->folds = TRUE;
  parser->at += length;
  if (skip (parser, ":"))
    return parse_group_body (parser);
  return skip (parser, ")") ? node_new (REGEX_EMPTY) : give_up (parser);
}

static RegexNode *
parse_group (RegexParser *parser)
{
  if (skip (parser, "(*") || skip (parser, "(?<*"))
    return give_up (parser);
  if (skip (parser, "(?=") || skip (parser, "(?!") || skip (parser, "(?<=") || skip (parser, "(?<!"))
    {
      node_free (parse_group_body (parser));
      return node_new (REGEX_EMPTY);
    }
  if (skip (parser, "(?<") || skip (parser, "(?P<") || skip (parser, "(?'"))
    {
      parser->at += strcspn (parser->at, ">'") + 1;
      return parse_group_body (parser);
    }
  if (skip (parser, "(?>") || skip (parser, "(?|"))
    return parse_group_body (parser);
  if (skip (parser, "(?"))
    return parse_options (parser);
  parser->at++;
  return parse_group_body (parser);
}

static RegexNode *
parse_atom (RegexParser *parser)
{
  if (parser->quoting)
    return parse_character (parser);
  switch (*parser->at)
    {
    case '\\':
      return parse_escape (parser);
    case '[':
      return parse_class (parser);
    case '(':
      return parse_group (parser);
    case '.':
      return take (parser, REGEX_CLASS, 1);
    case '^':
      return take (parser, REGEX_LINE_START, 1);
    case '$':
      return take (parser, REGEX_LINE_END, 1);
    default:
      return parse_character (parser);
    }
}

static void
skip_quote_marks (RegexParser *parser)
{
  for (;;)
    if (skip (parser, "\\E"))
      parser->quoting = FALSE;
    else if (!parser->quoting && skip (parser, "\\Q"))
      parser->quoting = TRUE;
    else
      return;
}

static gboolean
parse_counts (RegexParser *parser, guint *out_min, guint *out_max)
{
  const char *inside = parser->at + 1;
  gsize length = strspn (inside, "0123456789, \t");
  if (length == 0 || inside[length] != '}')
    return FALSE;

  char *end = (char *)inside;
  if (g_ascii_isdigit (*end))
    *out_min = *out_max = (guint)g_ascii_strtoull (end, &end, 10);
  if (end > inside && *end == ',')
    {
      end++;
      *out_max = g_ascii_isdigit (*end) ? (guint)g_ascii_strtoull (end, &end, 10) : REGEX_UNBOUNDED;
    }
  if (*end != '}')
    {
      /* {,3} and { 3 } are text or a count, depending on PCRE2's version. */
      node_free (give_up (parser));
      return FALSE;
    }
  parser->at = end + 1;
  return TRUE;
}

static gboolean
parse_quantifier (RegexParser *parser, guint *out_min, guint *out_max)
{
  char mark = *parser->at;
  if (parser->quoting || !is_one_of (mark, "*+?{"))
    return FALSE;
  if (mark == '{')
    return parse_counts (parser, out_min, out_max);
  *out_min = mark == '+';
  *out_max = mark == '?' ? 1 : REGEX_UNBOUNDED;
  parser->at++;
  return TRUE;
}

static RegexNode *
parse_repeat (RegexParser *parser)
{
  RegexNode *atom = parse_atom (parser);
  skip_quote_marks (parser);
  guint min = 0, max = 0;
  if (!parse_quantifier (parser, &min, &max))
    return atom;

  /* Lazy and possessive repeats match nothing that the plain one does not. */
  skip_quote_marks (parser);
  if (!parser->quoting && is_one_of (*parser->at, "?+"))
    parser->at++;
  RegexNode *repeat = node_new (REGEX_REPEAT);
  repeat->min = min;
  repeat->max = max;
  g_ptr_array_add (repeat->children, atom);
  return repeat;
}

static void
sequence_add (RegexNode *sequence, RegexNode *node)
{
  GPtrArray *children = sequence->children;
  RegexNode *last = children->len > 0 ? children->pdata[children->len - 1] : NULL;
  if (last == NULL || last->kind != REGEX_TEXT || node->kind != REGEX_TEXT)
    {
      g_ptr_array_add (children, node);
      return;
    }
  g_string_append (last->text, node->text->str);
  node_free (node);
}

static RegexNode *
parse_sequence (RegexParser *parser)
{
  RegexNode *sequence = node_new (REGEX_SEQUENCE);
  for (;;)
    {
      skip_quote_marks (parser);
      if (*parser->at == '\0' || (!parser->quoting && is_one_of (*parser->at, "|)")))
        return sequence;
      sequence_add (sequence, parse_repeat (parser));
    }
}

static RegexNode *
parse_choice (RegexParser *parser)
{
  RegexNode *first = parse_sequence (parser);
  if (*parser->at != '|')
    return first;

  RegexNode *choice = node_new (REGEX_CHOICE);
  g_ptr_array_add (choice->children, first);
  while (skip (parser, "|"))
    g_ptr_array_add (choice->children, parse_sequence (parser));
  return choice;
}

RegexTree *
regex_tree_parse (const char *source, gboolean ignore_case)
{
  RegexParser parser = { .at = source, .folds = ignore_case };
  RegexTree *tree = g_new0 (RegexTree, 1);
  tree->root = parse_choice (&parser);
  if (parser.gave_up || *parser.at != '\0')
    {
      node_free (tree->root);
      tree->root = node_new (REGEX_ANYTHING);
    }
  tree->letter_case = ignore_case ? REGEX_IGNORE_CASE : REGEX_EXACT_CASE;
  if (parser.has_case_switch)
    tree->letter_case = REGEX_MIXED_CASE;
  return tree;
}

void
regex_tree_free (RegexTree *tree)
{
  node_free (tree->root);
  g_free (tree);
}
