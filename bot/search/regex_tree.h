/* A simplified reading of a PCRE2 pattern, from which the prefilters are derived.
 * The tree matches all that the pattern matches, and often more: assertions and back-references are loosened.
 */
#pragma once

#include <glib.h>

#define REGEX_UNBOUNDED G_MAXUINT

typedef enum
{
  REGEX_TEXT,       /* @text itself, in some letter case */
  REGEX_CLASS,      /* one character; @text is a pattern for it */
  REGEX_LINE_START, /* ^ */
  REGEX_LINE_END,   /* $ */
  REGEX_EMPTY,      /* any other assertion */
  REGEX_ANYTHING,   /* any text */
  REGEX_SEQUENCE,
  REGEX_CHOICE,
  REGEX_REPEAT, /* its one child, @min to @max times */
} RegexKind;

typedef struct
{
  RegexKind kind;
  GString *text;
  GPtrArray *children;
  guint min;
  guint max;
} RegexNode;

typedef enum
{
  REGEX_EXACT_CASE,
  REGEX_IGNORE_CASE,
  REGEX_MIXED_CASE, /* the pattern switches with (?i) and the like */
} RegexCase;

typedef struct
{
  RegexNode *root;
  RegexCase letter_case;
} RegexTree;

/* @source must have compiled in PCRE2's UTF mode. Syntax that changes how the rest is read, such as (?x),
 * gives a tree that matches anything. */
RegexTree *regex_tree_parse (const char *source, gboolean ignore_case);
void regex_tree_free (RegexTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RegexTree, regex_tree_free)

/* See pattern_literals () and pattern_outline (). The caller frees what they return. */
GPtrArray *regex_tree_literals (const RegexTree *tree);
char *regex_tree_outline (const RegexTree *tree);
