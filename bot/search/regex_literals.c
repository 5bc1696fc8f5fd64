/* The literals that every match of a regular expression holds. */
#include "bot/search/pattern.h"
#include "bot/search/regex_tree.h"

#include <string.h>

/* (a|b)(c|d) is spelled out as ac, ad, bc, bd while that gives no more texts than this. */
#define MAX_SPELLINGS 16

static void require (const RegexNode *node, GPtrArray *clauses);
static GPtrArray *spell (const RegexNode *node);

static GPtrArray *
texts_new (const char *first)
{
  GPtrArray *texts = g_ptr_array_new_with_free_func (g_free);
  if (first != NULL)
    g_ptr_array_add (texts, g_strdup (first));
  return texts;
}

static GPtrArray *
clauses_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify)g_strfreev);
}

/* Each of @heads followed by each of @tails, or NULL if @tails is NULL or that is too many. */
static GPtrArray *
join (const GPtrArray *heads, const GPtrArray *tails)
{
  if (tails == NULL || heads->len * tails->len > MAX_SPELLINGS)
    return NULL;
  GPtrArray *joined = texts_new (NULL);
  for (guint head = 0; head < heads->len; head++)
    for (guint tail = 0; tail < tails->len; tail++)
      g_ptr_array_add (joined, g_strconcat (heads->pdata[head], tails->pdata[tail], NULL));
  return joined;
}

static GPtrArray *
spell_sequence (const RegexNode *node)
{
  GPtrArray *texts = texts_new ("");
  for (guint i = 0; texts != NULL && i < node->children->len; i++)
    {
      g_autoptr (GPtrArray) heads = texts;
      g_autoptr (GPtrArray) tails = spell (node->children->pdata[i]);
      texts = join (heads, tails);
    }
  return texts;
}

static GPtrArray *
spell_choice (const RegexNode *node)
{
  g_autoptr (GPtrArray) texts = texts_new (NULL);
  for (guint i = 0; i < node->children->len; i++)
    {
      GPtrArray *branch = spell (node->children->pdata[i]);
      if (branch == NULL)
        return NULL;
      g_ptr_array_extend_and_steal (texts, branch);
    }
  return texts->len <= MAX_SPELLINGS ? g_steal_pointer (&texts) : NULL;
}

static GPtrArray *
spell_optional (const RegexNode *node)
{
  GPtrArray *texts = spell (node->children->pdata[0]);
  if (texts != NULL && node->min == 0)
    g_ptr_array_add (texts, g_strdup (""));
  return texts;
}

/* Every text that @node can match, or NULL if they are too many. */
static GPtrArray *
spell (const RegexNode *node)
{
  switch (node->kind)
    {
    case REGEX_TEXT:
      return texts_new (node->text->str);
    case REGEX_LINE_START:
    case REGEX_LINE_END:
    case REGEX_EMPTY:
      return texts_new ("");
    case REGEX_SEQUENCE:
      return spell_sequence (node);
    case REGEX_CHOICE:
      return spell_choice (node);
    case REGEX_REPEAT:
      return node->max <= 1 ? spell_optional (node) : NULL;
    default:
      return NULL;
    }
}

gsize
literals_shortest (char *const *clause)
{
  gsize length = G_MAXSIZE;
  for (; *clause != NULL; clause++)
    length = MIN (length, strlen (*clause));
  return length;
}

/* Takes over @texts. An empty text is always there, so a clause with one says nothing. */
static void
add_clause (GPtrArray *clauses, GPtrArray *texts)
{
  g_ptr_array_add (texts, NULL);
  GStrv clause = (GStrv)g_ptr_array_free (texts, FALSE);
  if (literals_shortest (clause) > 0)
    g_ptr_array_add (clauses, clause);
  else
    g_strfreev (clause);
}

/* Neighbours that can be spelled out make one longer literal. */
static void
require_sequence (const RegexNode *node, GPtrArray *clauses)
{
  GPtrArray *texts = texts_new ("");
  for (guint i = 0; i < node->children->len; i++)
    {
      g_autoptr (GPtrArray) tails = spell (node->children->pdata[i]);
      GPtrArray *joined = join (texts, tails);
      if (joined != NULL)
        {
          g_ptr_array_unref (texts);
          texts = joined;
          continue;
        }
      add_clause (clauses, texts);
      if (tails == NULL)
        require (node->children->pdata[i], clauses);
      texts = tails != NULL ? g_steal_pointer (&tails) : texts_new ("");
    }
  add_clause (clauses, texts);
}

static int
compare_longest_first (gconstpointer a, gconstpointer b)
{
  return (int)literals_shortest (*(char *const *const *)b)
         - (int)literals_shortest (*(char *const *const *)a);
}

/* One clause, made of the best of each branch. */
static void
require_choice (const RegexNode *node, GPtrArray *clauses)
{
  g_autoptr (GPtrArray) texts = texts_new (NULL);
  for (guint i = 0; i < node->children->len; i++)
    {
      g_autoptr (GPtrArray) branch = clauses_new ();
      require (node->children->pdata[i], branch);
      if (branch->len == 0)
        return;
      g_ptr_array_sort (branch, compare_longest_first);
      for (char **literal = branch->pdata[0]; *literal != NULL; literal++)
        g_ptr_array_add (texts, g_strdup (*literal));
    }
  add_clause (clauses, g_steal_pointer (&texts));
}

static void
require (const RegexNode *node, GPtrArray *clauses)
{
  if (node->kind == REGEX_TEXT)
    add_clause (clauses, spell (node));
  else if (node->kind == REGEX_SEQUENCE)
    require_sequence (node, clauses);
  else if (node->kind == REGEX_CHOICE)
    require_choice (node, clauses);
  else if (node->kind == REGEX_REPEAT && node->min > 0)
    require (node->children->pdata[0], clauses);
}

GPtrArray *
regex_tree_literals (const RegexTree *tree)
{
  GPtrArray *clauses = clauses_new ();
  require (tree->root, clauses);
  g_ptr_array_sort (clauses, compare_longest_first);
  return clauses;
}
