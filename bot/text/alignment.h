/* Lays one line beside another, word by word, and weighs where they agree and differ. Every
 * figure is a sum of word_substance (). */
#pragma once

#include "bot/text/words.h"

/* What only one of the two lines has. */
typedef struct
{
  double before, after; /* the stretch that agrees */
  double inside;        /* within it, apart from places */
  gboolean goes_on;     /* what comes after is a further clause: the cause of what came before */
  guint places;         /* inside the stretch or next to it, and nowhere in the other line */
  guint identities;     /* likewise */
  guint quoted;         /* likewise, but anywhere after its start, and places aside */
  guint plain;          /* likewise, of words that are no names, from its start to the word after it */
  gboolean negates;     /* one of those is "not" */
  gboolean at_clause;   /* the stretch starts the line or a clause */
} Surplus;

typedef struct
{
  double cause;  /* the words that agree, apart from places */
  double places; /* the places that agree */
  Surplus ours, theirs;
} Alignment;

/* Both arrays are of Word. Only the start of a very long line is read. */
Alignment alignment_of (const GArray *ours, const GArray *theirs);

/* So much, where the other line has something else, tells of another fault. */
#define OWN_CAUSE 1.0

/* Whether one says another word where they otherwise agree: "declined" for "duplicated". */
gboolean alignment_swaps_word (const Alignment *alignment);

/* Whether they name another operator, alert or code, or go on to other causes; or ours stops where theirs
 * gets to its cause. */
gboolean alignment_tells_apart (const Alignment *alignment);
