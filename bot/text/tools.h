/* What is known about the output of test runners, compilers, runtimes and CI systems: one table, in tools.c.
 * tests/tools/ holds what they really print. Safe from any thread. */
#pragma once

#include <glib.h>

typedef enum
{
  LINE_SCAFFOLD, /* the tool talking: a wrapper, advice, a summary, a rule */
  LINE_TEST,     /* it names a test */
  LINE_SOURCE,   /* echoed source code, or a command */
  LINE_FRAME,    /* of a stack trace */
  LINE_DETAIL,   /* it goes on from the message before it, as with what was expected and what came */
  LINE_MESSAGE,  /* it reports a fault */
  LINE_OUTPUT,   /* other machine output */
  LINE_PROSE,    /* a person's words */
} LineKind;

typedef enum
{
  /* Of a LINE_TEST: */
  TRAIT_STARTS = 1 << 0, /* the test's output follows, whatever its outcome */
  TRAIT_FAILS = 1 << 1,
  TRAIT_PASSES = 1 << 2, /* or was skipped */

  /* Of a LINE_MESSAGE: */
  TRAIT_VERDICT = 1 << 3,   /* the runner or the runtime gives it as the reason */
  TRAIT_LABELLED = 1 << 4,  /* it calls itself an error */
  TRAIT_BUILD = 1 << 5,     /* from a compiler or a linker */
  TRAIT_CRASH = 1 << 6,     /* every crash of its kind says this, so only the frames tell one from another */
  TRAIT_CAUSED_BY = 1 << 7, /* it lies inside the message before it */
  TRAIT_COMPARES = 1 << 8,  /* its numbers are what was expected and what came */
  TRAIT_MINOR = 1 << 9,     /* a warning or less */
  TRAIT_ASSERTS = 1 << 22,  /* a runner's assertion, with data that it compared */

  /* Of a LINE_FRAME: */
  TRAIT_FOREIGN = 1 << 10,        /* in a runtime, a library or the test framework */
  TRAIT_INNERMOST_LAST = 1 << 11, /* its trace ends with the frame that failed */

  /* Of any line: */
  TRAIT_ENDS = 1 << 12,         /* no test's output goes on after it */
  TRAIT_GIVES_UP = 1 << 13,     /* a step or a tool says that it failed, and not why */
  TRAIT_TRACE = 1 << 14,        /* it holds a stack trace together */
  TRAIT_WRAPPED_IN = 1 << 15,   /* the exception after it wraps the one before */
  TRAIT_INTRODUCES = 1 << 16,   /* the reason is on the next line */
  TRAIT_SOURCE_NEXT = 1 << 17,  /* the next line, if it is indented further, is source code */
  TRAIT_SOURCE_UNTIL = 1 << 18, /* source code follows, up to the next line that is known */

  /* Of a LINE_TEST that is not alone in naming its test: */
  TRAIT_TITLE_GOES_ON = 1 << 19, /* the name may go on below, up to a colon */
  TRAIT_RENAMES = 1 << 20,       /* the lines just before it belong to this test */
  TRAIT_GUESSED =
      1 << 21, /* it only looks like a test's title, so no more than a verdict is taken for its own */
  TRAIT_SUITE = 1 << 24,  /* it is a program, whose output may name tests of its own */
  TRAIT_CLOSES = 1 << 25, /* it comes once its test has run, after any line with TRAIT_PRECEDES */

  /* Of a line that belongs with others: */
  TRAIT_PRECEDES = 1 << 26, /* a detector prints it while a test runs, which may have no heading yet */
  TRAIT_RESUMES = 1 << 27,  /* the output of the test that was last said to fail goes on here */
  TRAIT_RECAP = 1 << 28,    /* it gives in short a failure that may stand in full elsewhere */
  TRAIT_DUMP = 1 << 29,     /* what follows, up to a trace or a lesser indent, repeats the message's data */
  TRAIT_DIFF = 1 << 30,     /* it heads a diff; a message's second diff is a dump */
} LineTrait;

/* A stretch of the line. */
typedef struct
{
  const char *start; /* NULL if there is none */
  gsize length;
} Stretch;

typedef struct
{
  LineKind kind;
  LineTrait traits;
  Stretch name;    /* the test, or a frame's function */
  Stretch file;    /* of a frame, or the place that a message gives */
  Stretch message; /* without the tool's own words before it; a LINE_TEST may have one too */
} ToolLine;

/* Whether some tool is known to print @text, which is a line from clean_line () without its stamp. */
gboolean tools_recognise (const char *text, ToolLine *out_line);

/* Whether @frame, a whole line, lies outside the project. */
gboolean tools_frame_is_foreign (const char *frame);

/* Whether @text, in whatever tool's words, reports a case that passed or was skipped. */
gboolean tools_line_passes (const char *text);

/* The TRAIT_CRASH and TRAIT_COMPARES of @message. */
LineTrait tools_message_traits (const char *message);

/* Whether @message is a test runner's report of two values that differ. */
gboolean tools_is_assertion (const char *message);

/* Whether @text, a message with its details, is of a test that wanted an error and got another. */
gboolean tools_expects_error (const char *text);

/* Whether @line shows a compared string, whose escapes are part of its value. */
gboolean tools_shows_string (const char *line);

/* Cuts @line down, in place, to what a test printed, if it is an event as `go test -json` prints them.
 * That may be several lines. */
void tools_unwrap_event (char *line);
