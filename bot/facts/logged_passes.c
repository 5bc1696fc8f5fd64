#include "bot/facts/logged_passes.h"

#include "bot/ports/store_links.h"
#include "bot/ports/store_text.h"
#include "bot/text/line.h"

#include <string.h>

/* Logs are costly to read. The earliest are taken, so that later runs cannot take a verdict back. */
#define MAX_LOGS_READ 20

#define LINKS_EXAMINED 50

typedef struct
{
  const char *test;
  gboolean passed;
  gboolean failed;
} PassSearch;

/* TRAIT_PASSES also marks a test that was skipped. */
static gboolean
says_passed (const Line *line)
{
  g_auto (GStrv) around_name = g_strsplit (line->printed, line->name, -1);
  g_autofree char *outcome = g_strjoinv (" ", around_name);
  return g_regex_match_simple ("\\b(?:ok|pass|passed)\\b|[✓✔√]", outcome, G_REGEX_CASELESS, 0);
}

static gboolean
look_for_pass (const TextLine *printed, gpointer data)
{
  PassSearch *search = data;
  if (strstr (printed->text, search->test) == NULL)
    return TRUE;

  g_autoptr (GPtrArray) lines = lines_of_output (printed->text);
  const Line *line = lines->len > 0 ? line_at (lines, 0) : NULL;
  if (line == NULL || line->kind != LINE_TEST || !g_str_equal (line->name, search->test))
    return TRUE;
  search->passed |= line->traits & TRAIT_PASSES && says_passed (line);
  search->failed |= (line->traits & TRAIT_FAILS) != 0;
  return !search->failed;
}

/* The one test that @links name, or NULL. Borrowed. */
static const char *
only_test (const GPtrArray *links)
{
  const char *test = NULL;
  for (guint i = 0; i < links->len; i++)
    {
      const Link *link = links->pdata[i];
      if (test != NULL && link->test != NULL && !g_str_equal (test, link->test))
        return NULL;
      test = test ?: link->test;
    }
  return test;
}

gboolean
logged_passes_count (Bot *bot, Assessment *assessment, const TestedRuns *tested, GError **error)
{
  LinkFilter filter = { .until = bot->now, .release = assessment->release, .limit = LINKS_EXAMINED };
  g_autoptr (GPtrArray) links = store_subject_links (bot->store, assessment->subject, &filter, error);
  if (links == NULL)
    return FALSE;
  const char *test = only_test (links);
  if (test == NULL)
    return TRUE;

  guint next_match = 0, logs_read = 0;
  for (guint i = 0; i < tested->runs->len && logs_read < MAX_LOGS_READ; i++)
    {
      const TestedRun *run = &g_array_index (tested->runs, TestedRun, i);
      if (!run->blind || run->tests->stretches->len > 0)
        continue;
      Cell *cell = tallies_find_cell (assessment->tallies, run->cell);
      if (cell == NULL || cell->code != CODE_FIXED || cell->inconclusive == 0
          || counted_runs_reach (assessment->matches, run->run, &next_match))
        continue;

      PassSearch search = { test };
      if (!store_text_walk (bot->store, run->run, TEXT_LOG, look_for_pass, &search, error))
        return FALSE;
      logs_read++;
      cell->inconclusive -= search.passed && !search.failed;
    }
  return TRUE;
}
