/* One message of a failure, with the lines that go on from it. */
#pragma once

#include "bot/text/line.h"

typedef enum
{
  STATEMENT_CAUSE,
  STATEMENT_WRAPPER, /* an exception around the cause */
  STATEMENT_OTHER,   /* a later check, a clean-up's error, or a line that was logged */
} StatementRole;

/* A message together with the details under it. */
typedef struct
{
  const Line *line; /* borrowed */
  GPtrArray *lines; /* that one and its details, borrowed too */
  StatementRole role;
  gboolean compares;      /* it says what was expected and what came */
  gboolean expects_error; /* so the error in it is not the fault */
  gboolean is_whole;      /* a trace follows it, so nobody cut it short */
  gboolean is_companion;  /* it stands right beside the cause of a test that printed little else */
  char *text;             /* normalised */
  GArray *words;          /* Word, of @text */
  char *values;           /* what was expected and what came, each with a space after it; may be empty */
  double substance;       /* of its words and values, apart from the test's name */
  guint64 sketch[2];      /* a bit for each word, to pass over unrelated statements quickly */
} Statement;

/* Of the Line at @index. The words of @test, a LINE_TEST or NULL, add nothing to its substance. */
Statement *statement_new (GPtrArray *lines, guint index, const Line *test);
void statement_free (gpointer data);

/* The index after the details of the message at @index. */
guint statement_end (GPtrArray *lines, guint index);

/* Adds it to @digest, without the exception's name before it, which some reports leave out. */
LineHash statement_digest (LineHash digest, const Statement *statement);

/* What so many @values, as a Statement has them, say of a fault. */
double values_substance (const char *values);

/* The substance of the different @words that @test, a LINE_TEST or NULL, does not have. */
double words_substance_beside (const GArray *words, const Line *test);

/* Whether it says that a step failed, and not why. */
gboolean line_only_gives_up (const Line *line);
