/* A line without what changes from run to run, so that equal faults give equal text.
 *
 *   Jan 07 04:34:59 node-3 kubelet[1988]: E0107 04:34:59.2845 1988 sync.go:190] pod "dns-x7k2p": took 3m2s
 *   pod "dns-<id>": took <duration>
 *
 * The placeholders are <time>, <duration>, <ip>, <node>, <version>, <path>, <id> and <n>. Words, such as an
 * operator, a namespace or an alert, and error codes stay. Safe from any thread, and linear in time. */
#pragma once

#include "bot/text/prefix.h"

/* Raised whenever anything in bot/text/ would read a text differently. What was derived is then made anew. */
#define TEXT_VERSION 2

/* Bytes of a line that are read. The rest is left out. */
#define MAX_LINE_READ 2048

/* Copies @line, which is any bytes, as valid UTF-8 without colour codes, control characters or the escapes
 * of a JSON string. Typographic spaces and quotes become plain ones. @length may be -1. */
void clean_line (const char *line, gssize length, char out_clean[MAX_LINE_READ + 1]);

/* Appends @message, a clean line after its prefixes, to @out. The numbers, durations, times and versions that
 * it replaces are appended to @values, unless that is NULL, each with a space after it. */
void normalise_message (const char *message, GString *out, GString *values);

/* Replaces the contents of @out with @line cleaned, without its prefixes, and normalised. It may be empty. */
void normalise_line (const char *line, gssize length, GString *out);

/* The same in two steps, for a caller that has more to ask of the line. */
typedef struct
{
  char text[MAX_LINE_READ + 1];
  Prefix prefix;
} CleanLine;

void clean_line_read (const char *line, gssize length, CleanLine *out_clean);
void normalise_clean_line (const CleanLine *clean, GString *out);

/* normalise_line () as a new string, which the caller frees. */
char *normalise_line_dup (const char *line, gssize length);
