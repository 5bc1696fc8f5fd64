#include "bot/search/scanner.h"

#include "bot/search/prefilter.h"

#include <string.h>

typedef struct
{
  guint64 tried_line; /* the serial number of the last line that it was tried on */
  gboolean muted;
  gboolean ran_away;
} PatternState;

struct Scanner
{
  GPtrArray *patterns;
  Prefilter *prefilter;
  PatternState *states;
  guint64 line_serial;
};

typedef struct
{
  Scanner *scanner;
  const char *text;
  const char *end;
  const char *line; /* the current candidate, up to its line feed at @line_end */
  const char *line_end;
  ScanFunc func;
  gpointer data;
  gboolean stopped;
} Scan;

Scanner *
scanner_new (GPtrArray *patterns, GError **error)
{
  Prefilter *prefilter = prefilter_new (patterns, error);
  if (prefilter == NULL)
    return NULL;

  Scanner *scanner = g_new0 (Scanner, 1);
  scanner->patterns = g_ptr_array_ref (patterns);
  scanner->prefilter = prefilter;
  scanner->states = g_new0 (PatternState, patterns->len);
  return scanner;
}

void
scanner_free (Scanner *scanner)
{
  g_ptr_array_unref (scanner->patterns);
  prefilter_free (scanner->prefilter);
  g_free (scanner->states);
  g_free (scanner);
}

static void
move_to_line_of (Scan *scan, const char *byte)
{
  if (scan->line != NULL && byte >= scan->line && byte <= scan->line_end)
    return;
  const char *before = memrchr (scan->text, '\n', byte - scan->text);
  const char *after = memchr (byte, '\n', scan->end - byte);
  scan->line = before != NULL ? before + 1 : scan->text;
  scan->line_end = after != NULL ? after : scan->end;
  scan->scanner->line_serial++;
}

/* Lets PCRE2 decide whether the current line matches the patterns with these @indexes. */
static void
confirm (Scan *scan, const GArray *indexes)
{
  Scanner *scanner = scan->scanner;
  ScanHit hit = { .line = scan->line, .length = scan->line_end - scan->line };
  if (hit.length > 0 && hit.line[hit.length - 1] == '\r')
    hit.length--;

  for (guint i = 0; i < indexes->len && !scan->stopped; i++)
    {
      hit.pattern = g_array_index (indexes, guint, i);
      PatternState *state = &scanner->states[hit.pattern];
      if (state->muted || state->tried_line == scanner->line_serial)
        continue;
      state->tried_line = scanner->line_serial;

      PatternResult result =
          pattern_match (scanner->patterns->pdata[hit.pattern], hit.line, (gssize)hit.length);
      if (result == PATTERN_RUNAWAY)
        state->muted = state->ran_away = TRUE;
      else if (result == PATTERN_MATCH)
        scan->stopped = !scan->func (&hit, scan->data);
    }
}

static int
on_literal (unsigned id, G_GNUC_UNUSED unsigned long long from, unsigned long long to,
            G_GNUC_UNUSED unsigned flags, void *data)
{
  Scan *scan = data;
  move_to_line_of (scan, scan->text + to - 1);
  confirm (scan, scan->scanner->prefilter->by_literal->pdata[id]);
  return scan->stopped;
}

static int
on_outline (G_GNUC_UNUSED unsigned id, G_GNUC_UNUSED unsigned long long from, unsigned long long to,
            G_GNUC_UNUSED unsigned flags, void *out_end)
{
  *(gsize *)out_end = to;
  return TRUE;
}

/* An outline such as \w+ matches at every byte, so the scan starts afresh after each candidate line. */
static void
scan_outlines (Scan *scan, const Prefilter *prefilter)
{
  for (const char *rest = scan->text; rest < scan->end && !scan->stopped; rest = scan->line_end + 1)
    {
      gsize match_end = 0;
      hs_scan (prefilter->outlines, rest, scan->end - rest, 0, prefilter->scratch, on_outline, &match_end);
      if (match_end == 0)
        return;
      move_to_line_of (scan, rest + match_end - 1);
      confirm (scan, prefilter->outlined);
    }
}

static void
scan_every_line (Scan *scan, const GArray *indexes)
{
  for (const char *rest = scan->text; rest < scan->end && !scan->stopped; rest = scan->line_end + 1)
    {
      move_to_line_of (scan, rest);
      confirm (scan, indexes);
    }
}

gboolean
scanner_scan (Scanner *scanner, const char *text, gsize length, ScanFunc func, gpointer data)
{
  const Prefilter *prefilter = scanner->prefilter;
  Scan scan = { .scanner = scanner, .text = text, .end = text + length, .func = func, .data = data };
  if (prefilter->literals != NULL)
    hs_scan (prefilter->literals, text, length, 0, prefilter->scratch, on_literal, &scan);
  if (prefilter->outlines != NULL)
    scan_outlines (&scan, prefilter);
  if (prefilter->unfiltered->len > 0)
    scan_every_line (&scan, prefilter->unfiltered);
  return !scan.stopped;
}

gboolean
scanner_ran_away (const Scanner *scanner, guint pattern)
{
  return scanner->states[pattern].ran_away;
}

void
scanner_mute (Scanner *scanner, guint pattern)
{
  scanner->states[pattern].muted = TRUE;
}

void
scanner_reset (Scanner *scanner)
{
  for (guint i = 0; i < scanner->patterns->len; i++)
    scanner->states[i] = (PatternState){ 0 };
}
