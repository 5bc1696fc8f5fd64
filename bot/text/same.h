/* The one comparison: is this the same failure? It serves links, clusters, two faults in one bug, and a
 * payload's new failures. */
#pragma once

#include "bot/text/fault.h"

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

/* @theirs may be a quotation, which people cut short. A test that it does not name may be given as @tie. */
Comparison faults_compare (const Fault *ours, const Fault *theirs, Tie tie);

/* The same for a person's sentence, which may hold all of our cause. */
Comparison fault_compare_prose (const Fault *ours, const Line *sentence, Tie tie);

/* For "NullPointerException in Cart.total": it is @ours if that says no more than its exception and its
 * innermost function do. */
Comparison fault_find_mention (const Fault *ours, const Line *sentence);

/* For a line that reads like a sentence: it was pasted after all if @ours prints it word for word. */
Comparison fault_find_line (const Fault *ours, const Line *line, Tie tie);

/* Whether a person's @sentence gives a value that the cause of @fault has too. */
gboolean fault_has_value_of (const Fault *fault, const Line *sentence);

/* For two failures of runs: whether each is SAME_FAILURE as the other. */
gboolean faults_same (const Fault *first, const Fault *second);

/* Whether one message was printed with other words in its blanks, whatever those are. */
gboolean texts_fit_one_template (const char *first, const char *second);

/* How many words two normalised texts have in common, apart from stop words. */
guint texts_common_words (const char *first, const char *second);

/* Whether @values, the hashes (gint64) of one message's values in the order of its runs, change by chance. A
 * value that holds for a stretch of runs belongs to one fault, and the next to another. */
gboolean values_vary (const GArray *values);
