/* Lays a failure's line beside a bug's line, word by word, and weighs where they agree and differ. Every
 * figure is a sum of word_substance (). */
#pragma once

#include "bot/match/words.h"

/* What only one of the two lines has. */
typedef struct
{
  double before, after; /* the stretch that agrees */
  double inside;        /* within it, apart from places */
  gboolean goes_on;     /* what comes after is a further clause: the cause of what came before */
  guint places;         /* inside the stretch or next to it, and nowhere in the other line */
  guint identities;     /* likewise */
} Surplus;

typedef struct
{
  double cause;  /* the words that agree, apart from places */
  double places; /* the places that agree */
  Surplus failure, bug;
} Alignment;

/* Both arrays are of Word. Only the start of a very long line is read. */
Alignment alignment_of (GArray *failure, GArray *bug);
