/* What went wrong, indexed so that changes can be held against it. */
#pragma once

#include "bot/config/suspects.h"
#include "bot/suspects/owners.h"
#include "bot/text/stems.h"

#define FAILURE_TEXT_MAX_BYTES (24 * 1024) /* a longer text keeps its two ends */
#define NO_ID G_MAXUINT

/* A hash of three stems in a row. */
static inline gsize
word_triple (gsize first, gsize second, gsize third)
{
  return (first * 1000003 + second) * 1000003 + third;
}

/* A word at its place in a failure. */
typedef struct
{
  WordPart word;
  guint term;     /* the same for every place of the word */
  guint triple;   /* of this word and the two before it in the line; NO_ID for a line's first two */
  float salience; /* 1 in a line that reports trouble, less in one that only narrates */
  gboolean everyday;
  gboolean starts_line;
  gboolean in_message; /* in the failure's text, and not in the name of its test or job */
} Token;

typedef struct
{
  guint token;    /* its first place */
  float salience; /* from salience_of_repeats() */
} FailureTerm;

/* One failed test, or a run's unusual log lines. */
typedef struct
{
  const char *job;
  const char *test; /* NULL for log lines */
  const char *text;
  double weight;
  GArray *tokens;        /* Token */
  GArray *terms;         /* FailureTerm: each word once */
  GPtrArray *frames;     /* the files of its frames, and those that its messages name */
  const char *innermost; /* the file of its innermost frame of the project's own, without folders; or NULL */
  GArray *mentions; /* OwnerMention: the components that its text or its test names; the caller fills it */
  gboolean outage;  /* it reads like an outside service that is down, full or refusing */
  double breadth;   /* 1 for a short text, more for one so long that it shares words with anything */
} FailureText;

typedef struct
{
  GPtrArray *list;        /* FailureText */
  GHashTable *terms;      /* stem to id + 1 */
  GHashTable *triples;    /* word_triple() to id + 1 */
  GPtrArray *affected;    /* variant words of the runs that fail, such as gcp */
  GPtrArray *spared;      /* and of those that do not */
  gboolean on_older_code; /* payloads from before the range failed like this at the same time */
  gboolean tests_commits; /* the runs test one repository's checkout, and not a payload */
  const SuspectsConfig *config;
  GHashTable *everyday;
  GStringChunk *strings;
} FailureTexts;

FailureTexts *failure_texts_new (const SuspectsConfig *config);
void failure_texts_free (FailureTexts *failures);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FailureTexts, failure_texts_free)

/* @weight is its say among the failures of @job; every job has the same say. @test and @text may be NULL. */
FailureText *failure_texts_add (FailureTexts *failures, const char *job, const char *test, const char *text,
                                double weight);

void failure_texts_add_variant (FailureTexts *failures, const char *word, gboolean affected);

/* Each failure's share of the evidence. They sum to 1. The caller frees the array. */
double *failure_texts_shares (const FailureTexts *failures);

/* How much a word stands out, from the @sum of the salience of its places: 1 for one, and slowly more. */
double salience_of_repeats (double sum);

/* The id of a stem in FailureTexts.terms or a triple in FailureTexts.triples, or NO_ID. */
static inline guint
failure_texts_id (GHashTable *ids, gsize key)
{
  return GPOINTER_TO_UINT (g_hash_table_lookup (ids, GSIZE_TO_POINTER (key))) - 1;
}

/* The texts of @lines (UnusualLine) from the console log, or else from the others, one a line. */
char *unusual_lines_join (const GPtrArray *lines, gboolean console);
