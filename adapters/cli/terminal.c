#include "adapters/cli/terminal.h"

#include "bot/render/table.h"
#include "bot/util/text.h"

#include <stdio.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"
#define PROGRESS_INTERVAL (G_USEC_PER_SEC / 10)

static gint64 progress_shown_at;

static const char *
cell_colour (const char *cell)
{
  static const struct
  {
    const char *colour;
    const char *const words[10];
  } states[] = {
    { "31", { "failure", "error", "failed", "FAILED", "not-fixed", "stale", "Rejected", "worse" } },
    { "32", { "success", "ok", "sent", "fixed", "linked", "Accepted", "better" } },
    { "33", { "aborted", "proposed", "held", "too-early", "candidate", "partial", "flake" } },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (states); i++)
    if (g_strv_contains (states[i].words, cell))
      return states[i].colour;
  return NULL;
}

static void
cell_paint (GString *out, const char *cell, gboolean is_heading)
{
  const char *colour = is_heading ? "1" : cell_colour (cell);
  if (colour != NULL)
    g_string_append_printf (out, "\033[%sm%s\033[m", colour, cell);
  else
    g_string_append (out, cell);
}

static void
progress_erase (void)
{
  if (progress_shown_at != 0)
    fputs (ERASE_LINE, stderr);
  progress_shown_at = 0;
}

void
terminal_print (const char *text)
{
  gboolean colour = g_log_writer_supports_color (STDOUT_FILENO) && g_getenv ("NO_COLOR") == NULL;
  g_autofree char *aligned = table_align (text, colour ? cell_paint : NULL);
  progress_erase ();
  fputs (aligned, stdout);
}

void
terminal_complain (const char *message)
{
  g_autofree char *clean = text_clean (message);
  progress_erase ();
  fprintf (stderr, "regbot: %s\n", clean);
}

void
terminal_progress (const char *what, guint done, guint total)
{
  gint64 now = g_get_monotonic_time ();
  if (now - progress_shown_at < PROGRESS_INTERVAL || !isatty (STDERR_FILENO))
    return;

  g_autofree char *line = text_one_line (what);
  fprintf (stderr, ERASE_LINE "%.60s: %u/%u", line, done, total);
  progress_shown_at = now;
}
