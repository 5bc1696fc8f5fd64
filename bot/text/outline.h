/* Finds where the failures lie in a log, a line at a time and in bounded memory. */
#pragma once

#include "bot/text/line.h"

/* A failed test's output, or a block: a message outside any test, with its details and its stack trace. */
typedef struct
{
  char *test;   /* NULL for a block */
  gint64 first; /* line numbers */
  gint64 last;
  gint64 main;      /* its most telling line; 0 if none says anything */
  double score;     /* of that line, by line_score () */
  LineTrait traits; /* of that line */
  gboolean has_inner_cause;
  gboolean is_clean_up; /* it is of the tear-down after a test */
  gboolean is_check;    /* its main line is an assertion */
  gboolean is_recap;
  gboolean holds_failure; /* it is a suite, and one of its own tests failed */
} Span;

/* Lines of a span. */
#define SPAN_MAX_LINES 300

/* Failed tests of one log. */
#define OUTLINE_MAX_TESTS 1000

typedef struct Outline Outline;

/* @on_span, unless NULL, is told of each block, and of each test's output whatever the outcome. */
Outline *outline_new (void (*on_span) (const Span *span, gpointer data), gpointer data);
void outline_free (Outline *outline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Outline, outline_free)

/* Lines come in order. One that @is_usual shapes the outline, and is never a span's main line. */
void outline_add (Outline *outline, const Line *line, gboolean is_usual);

/* Stands for a line of plain output that is usual. */
void outline_skip (Outline *outline, gint64 number);

/* Whether the last line was part of a test's output or of a block. */
gboolean outline_is_in_span (const Outline *outline);

/* Ends the log, and lends its Spans: each failed test once, in order. */
const GArray *outline_finish (Outline *outline);

/* Afterwards: the block that best says why the log's job failed, or NULL; and the first that is a compiler's
 * error or a crash, or NULL. */
const Span *outline_best_block (const Outline *outline);
const Span *outline_fatal_block (const Outline *outline);
