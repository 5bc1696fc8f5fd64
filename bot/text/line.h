/* A text as lines, each with what it is to a failure. A run's output and what a bug quotes are read alike. */
#pragma once

#include "bot/text/digest.h"
#include "bot/text/normalise.h"
#include "bot/text/tools.h"
#include "bot/text/words.h"

/* Owns its members. */
typedef struct
{
  LineKind kind;
  LineTrait traits;
  char *printed; /* as it stood, without its indent and any escapes */
  char *message; /* without its prefixes and the tool's own words */
  char *text;    /* that, normalised; for a LINE_TEST, the name */
  GArray *words; /* Word, of @text */
  char *values;  /* with TRAIT_COMPARES, what normalising replaced; otherwise NULL */
  char *name;    /* the test's, or a frame's function; or NULL */
  char *file;    /* a frame's, or NULL */
  gint64 number; /* in its text, from 1 */
  guint indent;
  gboolean is_discounted;
} Line;

void line_free (Line *line);

/* What the lines so far mean for the next. Start it with zeroes. */
typedef struct
{
  LineTrait pending; /* of the last line that was not blank */
  guint pending_indent;
  gboolean in_source;
  gboolean in_message; /* the last line was one that details could follow */
  gboolean in_verdict; /* it was a verdict, or went on from one */
  gboolean ends_in_colon;
  guint verdict_indent;
  gboolean in_paste; /* a tool's line has come, and no new paragraph since */
  gboolean after_blank;
  gboolean has_diff; /* the last verdict has */
  gboolean in_dump;
  guint dump_indent;
} LineContext;

typedef enum
{
  ORIGIN_MACHINE,
  ORIGIN_UNKNOWN, /* it stands bare in a comment, so a person may have written it */
} LineOrigin;

/* Appends what @printed, one line, holds to @lines: nothing if it is blank or part of a dump, a message and
 * its test or place if it has both, and otherwise one Line. */
void line_read (LineContext *context, const char *printed, gint64 number, LineOrigin origin,
                GPtrArray *lines);

/* The same for a line whose words do not matter: it appends nothing, and takes little time, unless a tool is
 * known to print the line. @clean is made from @printed. */
void line_skim (LineContext *context, const char *printed, const CleanLine *clean, gint64 number,
                GPtrArray *lines);

/* Of a longer text, the first and the last half of this many bytes are read. */
#define MAX_TEXT_READ (512 * 1024)

/* Arrays of Line. The first is for what a program printed, the second for what a person wrote and pasted. */
GPtrArray *lines_of_output (const char *text);
GPtrArray *lines_of_comment (const char *text);

/* Whether it is of a kind that can say why something failed. */
gboolean line_can_be_evidence (const Line *line);

/* Makes scaffolding of a line that the site or a person has shown to say nothing. */
void line_discount (Line *line);

/* Gives @line the @kind, and keeps its numbers as values. */
void line_take_as_data (Line *line, LineKind kind);

/* A LINE_TEST for the test called @name. */
Line *line_of_test (const char *name);

/* The Line.text of @printed, a lone line; NULL counts as empty. The caller frees it. */
char *line_text_dup (const char *printed);

#define line_at(lines, i) ((Line *)(lines)->pdata[i])
