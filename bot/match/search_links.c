#include "bot/match/search_links.h"

#include "bot/match/line_kind.h"
#include "bot/read/mask.h"
#include "bot/search/scanner.h"

#include <string.h>

#define MIN_SUBSTANCE 2.0

typedef struct
{
  guint family;
  const Signature *search;
  Pattern *jobs; /* or NULL */
  gboolean is_generic;
} Link;

struct SearchLinks
{
  GArray *links;       /* Link */
  GPtrArray *patterns; /* Pattern, in the same order */
  Scanner *scanner;
};

typedef struct
{
  SearchLinks *links;
  const MatchQuery *query;
  RoutineCheck is_routine;
  gpointer data;
  GArray *hits;
} Scan;

/* The substance of the words that every match holds. Its literals are unmasked: an address in a search was
 * put there on purpose. */
static double
pattern_substance (const Pattern *pattern)
{
  double substance = 0;
  GPtrArray *literals = pattern_literals (pattern);
  for (guint i = 0; i < literals->len; i++)
    {
      double least = G_MAXDOUBLE;
      for (GStrv choice = literals->pdata[i]; *choice != NULL; choice++)
        least = MIN (least, line_substance (*choice));
      substance += least;
    }
  return substance;
}

/* Gives NULL if the search or its filter of jobs is no valid regex. */
static Pattern *
compile (const Signature *search, Pattern **out_jobs)
{
  *out_jobs = search->jobs != NULL ? pattern_new (search->jobs, PATTERN_REGEX, NULL) : NULL;
  return search->jobs == NULL || *out_jobs != NULL ? pattern_new (search->text, PATTERN_SMART_CASE, NULL)
                                                   : NULL;
}

const char *
search_link_weakness (const Signature *search)
{
  g_autoptr (Pattern) jobs = NULL;
  g_autoptr (Pattern) pattern = compile (search, &jobs);
  if (pattern == NULL)
    return "invalid";
  return pattern_substance (pattern) < MIN_SUBSTANCE ? "generic" : NULL;
}

static void
add_link (SearchLinks *links, guint family, const Signature *search)
{
  g_autoptr (Pattern) jobs = NULL;
  g_autoptr (Pattern) pattern = compile (search, &jobs);
  if (pattern == NULL)
    return;
  Link link = { family, search, g_steal_pointer (&jobs), pattern_substance (pattern) < MIN_SUBSTANCE };
  g_array_append_val (links->links, link);
  g_ptr_array_add (links->patterns, g_steal_pointer (&pattern));
}

SearchLinks *
search_links_new (GPtrArray *families, GError **error)
{
  SearchLinks *links = g_new0 (SearchLinks, 1);
  links->links = g_array_new (FALSE, FALSE, sizeof (Link));
  links->patterns = g_ptr_array_new_with_free_func ((GDestroyNotify)pattern_free);
  for (guint i = 0; i < families->len; i++)
    {
      GPtrArray *signatures = ((const Family *)families->pdata[i])->signatures;
      for (guint j = 0; j < signatures->len; j++)
        if (((const Signature *)signatures->pdata[j])->kind == SIGNATURE_SEARCH)
          add_link (links, i, signatures->pdata[j]);
    }
  links->scanner = scanner_new (links->patterns, error);
  if (links->scanner == NULL)
    g_clear_pointer (&links, search_links_free);
  return links;
}

void
search_links_free (SearchLinks *links)
{
  for (guint i = 0; i < links->links->len; i++)
    g_clear_pointer (&g_array_index (links->links, Link, i).jobs, pattern_free);
  g_clear_pointer (&links->scanner, scanner_free);
  g_array_unref (links->links);
  g_ptr_array_unref (links->patterns);
  g_free (links);
}

static guint
line_number_at (const char *text, const char *line)
{
  guint number = 1;
  for (; (text = memchr (text, '\n', line - text)) != NULL; text++)
    number++;
  return number;
}

static void
add_hit (Scan *scan, const ScanHit *found, char *line, guint line_number, gboolean is_test)
{
  const Link *link = &g_array_index (scan->links->links, Link, found->pattern);
  const char *job = scan->query->job;
  gboolean covers_job =
      link->jobs == NULL || (job != NULL && pattern_match (link->jobs, job, -1) == PATTERN_MATCH);
  SearchHit hit = { link->family, link->search, line, line_number,
                    covers_job && !is_test && !link->is_generic };
  g_array_append_val (scan->hits, hit);
  scanner_mute (scan->links->scanner, found->pattern);
}

static gboolean
on_text_hit (const ScanHit *found, gpointer data)
{
  Scan *scan = data;
  g_autofree char *line = g_utf8_make_valid (found->line, MIN (found->length, MASK_MAX_LINE));
  g_autofree char *masked = mask_line_dup (line, -1);
  if (scan->is_routine != NULL && scan->is_routine (masked, scan->data))
    {
      scanner_mute (scan->links->scanner, found->pattern);
      return TRUE;
    }
  gboolean is_test = line_kind (line, masked) == SIGNATURE_TEST;
  add_hit (scan, found, g_steal_pointer (&line), line_number_at (scan->query->text, found->line), is_test);
  return TRUE;
}

static gboolean
on_test_hit (const ScanHit *found, gpointer data)
{
  add_hit (data, found, g_utf8_make_valid (found->line, MIN (found->length, MASK_MAX_LINE)), 0, TRUE);
  return TRUE;
}

static void
hit_clear (gpointer hit)
{
  g_free (((SearchHit *)hit)->line);
}

GArray *
search_links_find (SearchLinks *links, const MatchQuery *query, RoutineCheck is_routine, gpointer data)
{
  Scan scan = { links, query, is_routine, data, g_array_new (FALSE, FALSE, sizeof (SearchHit)) };
  g_array_set_clear_func (scan.hits, hit_clear);
  /* The name first: a search that finds it is a search for the test, even if the text repeats the name. */
  if (query->test != NULL)
    scanner_scan (links->scanner, query->test, strnlen (query->test, MASK_MAX_LINE), on_test_hit, &scan);
  if (query->text != NULL)
    scanner_scan (links->scanner, query->text, strnlen (query->text, G_MAXINT32), on_text_hit, &scan);

  scanner_reset (links->scanner);
  return scan.hits;
}
