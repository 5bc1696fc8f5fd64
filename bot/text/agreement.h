/* Whether two messages say the same. same.h asks that of whole failures. */
#pragma once

#include "bot/text/statement.h"

/* Amounts of word_substance (), which is about the number of words that are no stop words. What two
 * statements must have in common when: */
#define LEAST_WITH_TIE 0.1
#define LEAST_ALONE GENERIC_SUBSTANCE
#define LEAST_FOR_PART 2.5   /* each has words around it that the other lacks, or one is no cause */
#define LEAST_WHEN_APART 3.0 /* they are of other tests or frames */
#define LEAST_FOR_OTHER_PLACE 3.5
#define LEAST_FOR_BEGINNING 6.0 /* ours goes on to a cause that theirs leaves out */

#define SLACK 0.3 /* what two lines may differ by, plus a share of what agrees */

typedef enum
{
  SAME_NOT,
  SAME_BUT_VALUES, /* one message of one test with other values, which may or may not vary by chance */
  SAME_FAILURE,
} Sameness;

/* What ties two failures together apart from their words. */
typedef enum
{
  TIE_APART, /* other tests, or other innermost frames */
  TIE_UNKNOWN,
  TIE_FRAME,
  TIE_TEST,
} Tie;

typedef struct
{
  Sameness sameness;
  Tie tie;
  double agreement;          /* the substance of what the two statements have in common */
  gboolean other_place;      /* they name other pods, namespaces or devices */
  gboolean other_cause;      /* their causes start alike and then tell of different faults */
  gboolean other_frames;     /* both have frames of their own, and fail in different ones */
  gboolean by_causes;        /* the statements are the causes of both */
  const Line *ours, *theirs; /* the lines that agree; NULL if it is only the tests that do */
} Comparison;

/* They are the same only if at least @least of them agrees. @theirs may be a quotation. */
Comparison statements_compare (const Statement *ours, const Statement *theirs, Tie tie, double least);

/* Whether the first lines of both have @trait. */
gboolean statements_have (const Statement *first, const Statement *second, LineTrait trait);

/* Of two Statement.values. A quotation may leave out values at either end. */
gboolean values_agree (const char *first, const char *second);

/* Whether one message was printed with other words in its blanks, whatever those are. */
gboolean texts_fit_one_template (const char *first, const char *second);

/* How many words two normalised texts have in common, apart from stop words. */
guint texts_common_words (const char *first, const char *second);
