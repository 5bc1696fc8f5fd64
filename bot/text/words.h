/* The words of a normalised line, with what each is to the line. Placeholders and punctuation are no words,
 * and a name such as openshift-etcd-operator is one. */
#pragma once

#include "bot/text/stop_words.h"

/* A hash that stands for a word in any letter case, or for two adjacent words. */
typedef guint32 Term;

typedef enum
{
  ROLE_NONE,
  ROLE_PLACE,    /* where the fault struck: a pod, a namespace, a container */
  ROLE_IDENTITY, /* which fault it is: an operator, an alert, a reason, an error code */
} WordRole;

typedef struct
{
  Term term;
  guint16 start, length;    /* in the line */
  guint8 usage;             /* Usage */
  guint8 role;              /* WordRole */
  guint8 is_stock : 1;      /* part of one of the stock_phrases */
  guint8 is_quoted : 1;     /* it stands in quotes that hold no space: a value, however everyday a word */
  guint8 is_qualifier : 1;  /* it leads up to the last word of a path, a URL or a dotted name */
  guint8 is_plain : 1;      /* only letters, and no grammar word or part of a path: nothing made it up */
  guint8 starts_clause : 1; /* after a colon, where a message goes on to its cause */
} Word;

/* An array of Word. @normalised is at most some thousands of bytes, as normalise_line () leaves it. */
GArray *words_split (const char *normalised);

Term term_of_text (const char *text, gsize length);
Term term_of_pair (Term first, Term second);

/* How much @word says of a fault's cause, whatever the tracker holds: 1 for a word of its own, next to
 * nothing for one from a stock phrase. */
double word_substance (const Word *word);

/* The sum of that over the different words of @normalised. */
double text_substance (const char *normalised);
double words_substance (const GArray *words);

/* Below this substance a text could come from any fault. */
#define GENERIC_SUBSTANCE 2.0

/* Whether any of @words, which are those of @normalised, says that something went wrong. */
gboolean words_report_fault (const char *normalised, const GArray *words);

/* Whether one of the first @count of @words is @term. */
gboolean words_have (const GArray *words, guint count, Term term);

#define word_at(words, i) (&g_array_index (words, Word, i))
