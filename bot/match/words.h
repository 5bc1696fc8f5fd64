/* The words of a masked line, with what each is to the line. Placeholders and punctuation are no words,
 * and a name such as openshift-etcd-operator is one. */
#pragma once

#include "bot/match/commonplace.h"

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
  guint8 is_stock : 1;      /* part of one of the commonplace_phrases */
  guint8 starts_clause : 1; /* after a colon, where a message goes on to its cause */
} Word;

/* An array of Word. @masked is at most some thousands of bytes, as mask_line () leaves it. */
GArray *words_split (const char *masked);

Term term_of_text (const char *text, gsize length);
Term term_of_pair (Term first, Term second);

/* How much @word says of a fault's cause, whatever the tracker holds: 1 for a word of its own, next to
 * nothing for one from a stock phrase. */
double word_substance (const Word *word);
