/* One failure as a structure: its test, its innermost cause with the values in it, and the project's own
 * frames. Whatever else was printed is scaffolding, and no evidence. */
#pragma once

#include "bot/text/statement.h"

/* Borrowed from its Lines. Only @line is never NULL. */
typedef struct
{
  const char *function; /* without its package or class */
  const char *file;     /* without its folders */
  const Line *line;
  const Line *source; /* the statement that it ran, where the trace echoes just that */
} Frame;

#define FAULT_MAX_FRAMES 4

typedef struct
{
  char *test;             /* NULL if the text names none */
  const char *inner_test; /* of a whole suite, the one that failed; borrowed from its Lines, or NULL */
  GPtrArray *statements;  /* Statement, the cause first; empty if the text says nothing */
  Frame frames[FAULT_MAX_FRAMES]; /* the innermost first */
  guint n_frames;
  gboolean gave_up; /* a step or a tool says in it that it failed */
  GPtrArray *lines; /* keeps the Lines alive */
} Fault;

void fault_free (Fault *fault);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Fault, fault_free)

/* @lines (Line) as one failure of @test, which may be NULL. */
Fault *fault_new (const char *test, GPtrArray *lines);

/* The same from what a program printed. */
Fault *fault_read (const char *test, const char *text);

/* The Faults in @lines: one for each test that they show failing, and one for the rest if that says anything.
 */
GPtrArray *faults_find (GPtrArray *lines);

/* NULL if it has no statement. */
const Statement *fault_cause (const Fault *fault);

/* Whether its words and frames could come from any fault, so that only its test tells it from others. */
gboolean fault_is_generic (const Fault *fault);

/* Whether it is a crash that its innermost frame describes better than its message. */
gboolean fault_is_crash (const Fault *fault);

/* Whether its cause lies inside another exception. */
gboolean fault_is_wrapped (const Fault *fault);

/* A library's "invalid digit" does not say in what, and the exception around it does: "bad tempo". Gives
 * that, if the cause names nothing itself; otherwise NULL. */
const Statement *fault_context (const Fault *fault);

/* The line that stands for it: the cause, or without one the innermost frame. NULL if there is none. */
const Line *fault_main_line (const Fault *fault);

/* Of the statements beside its cause; 0 if there are none. */
LineHash fault_digest_companions (const Fault *fault);

/* Equal for what one fault prints in a report and in a console, and other for other values. */
LineHash fault_digest_values (const Fault *fault);

/* How well @line would serve as a cause; 0 if not at all. The words of @test, a LINE_TEST or NULL, count for
 * nothing. Only a score that is CLEARLY_BETTER beats an earlier line's. */
double line_score (const Line *line, const Line *test);
#define CLEARLY_BETTER 0.75
#define TELLING_VERDICT 10.0

/* The same in a log, whose job stops soon after what broke it. @distance is in lines from the end. */
double score_in_log (double score, LineTrait traits, gint64 distance);

#define statement_at(fault, i) ((const Statement *)(fault)->statements->pdata[i])
