/* What is known of failures' words before any bug is read. A young tracker has too few bugs to show that
 * "timed out waiting for the condition" says nothing. Safe from any thread. */
#pragma once

#include <glib.h>

typedef enum
{
  USAGE_COMMON = 1 << 0,    /* in failures of every sort: "pod", "waiting" */
  USAGE_FILLER = 1 << 1,    /* grammar: "the", "of" */
  USAGE_FAULT = 1 << 2,     /* says that something went wrong: "cannot", "refused" */
  USAGE_PERSONAL = 1 << 3,  /* people write it and programs hardly do: "I", "seems" */
  USAGE_EXCEPTION = 1 << 4, /* the class of an exception; words_split () tells it by its ending */
} Usage;

/* The Usage flags of a word, in any letter case; 0 for a word that may tell faults apart. */
Usage stop_word_usage (const char *word, gsize length);

/* The sentences that libraries and runtimes add to failures of every cause. Ends with NULL. */
extern const char *const stock_phrases[];
