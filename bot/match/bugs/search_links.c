#include "bot/match/bugs/search_links.h"

#include "bot/ports/store_bug_index.h"
#include "bot/search/scanner.h"
#include "bot/text/normalise.h"

#include <string.h>

typedef struct
{
  guint family;
  const SearchLink *search;
  Pattern *jobs; /* or NULL */
  gboolean is_generic;
} CompiledSearch;

struct SearchLinks
{
  GPtrArray *stored;   /* SearchLink */
  GArray *links;       /* Compiled */
  GPtrArray *patterns; /* Pattern, in the same order */
  Scanner *scanner;
};

typedef struct
{
  SearchLinks *links;
  const char *text;
  const char *job;
  GPtrArray *lines;
  GArray *hits;
} SearchScan;

/* A link to ci-search: /?search=REGEX&name=JOBS&maxAge=48h. It may search for several regexes. */
static void
add_search_link (GPtrArray *links, const char *url, BugId bug, const BugComment *comment)
{
  const char *query = strchr (url, '?');
  gboolean is_ci_search = strstr (url, "://search") != NULL || strstr (url, "maxAge=") != NULL
                          || strstr (url, "groupBy=") != NULL || strstr (url, "junit") != NULL;
  if (query == NULL || !is_ci_search)
    return;

  g_autoptr (GPtrArray) regexes = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *jobs = NULL;
  g_auto (GStrv) parameters = g_strsplit_set (query + 1, "&#", -1);
  for (guint i = 0; parameters[i] != NULL; i++)
    {
      const char *parameter = g_strdelimit (parameters[i], "+", ' ');
      parameter += g_str_has_prefix (parameter, "amp;") ? strlen ("amp;") : 0;
      g_autofree char *value = g_uri_unescape_string (parameter + strcspn (parameter, "="), "\n");
      if (value == NULL || strlen (value) < 2 || !g_utf8_validate (value, -1, NULL))
        continue;
      if (g_str_has_prefix (parameter, "search="))
        g_ptr_array_add (regexes, g_strdup (value + 1));
      else if (g_str_has_prefix (parameter, "name=") && jobs == NULL)
        jobs = g_strdup (value + 1);
    }
  for (guint i = 0; i < regexes->len; i++)
    {
      SearchLink link = {
        bug, comment->number, comment->created, g_strdup (regexes->pdata[i]), g_strdup (jobs), g_strdup (url)
      };
      g_ptr_array_add (links, g_memdup2 (&link, sizeof link));
    }
}

/* Without what a sentence or Markdown puts after it. */
static gsize
url_length (const char *url)
{
  gsize length = strcspn (url, " \t\n\"<>]");
  int open = 0;
  for (gsize i = 0; i < length; i++)
    if ((open += (url[i] == '(') - (url[i] == ')')) < 0)
      return i;
  while (length > 0 && strchr (".,;:'`", url[length - 1]) != NULL)
    length--;
  return length;
}

GPtrArray *
search_links_take (char *text, BugId bug, const BugComment *comment)
{
  GPtrArray *links = g_ptr_array_new_with_free_func ((GDestroyNotify)search_link_free);
  for (char *start = strstr (text, "http"); start != NULL; start = strstr (start, "http"))
    {
      gsize length = url_length (start);
      g_autofree char *url = g_strndup (start, length);
      guint before = links->len;
      if (strstr (url, "search=") != NULL)
        add_search_link (links, url, bug, comment);
      if (links->len > before)
        memset (start, ' ', length);
      start += length;
    }
  return links;
}

/* The substance of the words that every match holds. Its literals are not normalised: an address in a search
 * was put there on purpose. */
static double
pattern_substance (const Pattern *pattern)
{
  double substance = 0;
  GPtrArray *literals = pattern_literals (pattern);
  for (guint i = 0; i < literals->len; i++)
    {
      double least = G_MAXDOUBLE;
      for (GStrv choice = literals->pdata[i]; *choice != NULL; choice++)
        least = MIN (least, text_substance (*choice));
      substance += least;
    }
  return substance;
}

/* Gives NULL if the search or its filter of jobs is no valid regex. */
static Pattern *
compile (const SearchLink *search, Pattern **out_jobs)
{
  *out_jobs = search->jobs != NULL ? pattern_new (search->jobs, PATTERN_REGEX, NULL) : NULL;
  return search->jobs == NULL || *out_jobs != NULL ? pattern_new (search->regex, PATTERN_SMART_CASE, NULL)
                                                   : NULL;
}

const char *
search_link_weakness (const SearchLink *search)
{
  g_autoptr (Pattern) jobs = NULL;
  g_autoptr (Pattern) pattern = compile (search, &jobs);
  if (pattern == NULL)
    return "invalid";
  return pattern_substance (pattern) < GENERIC_SUBSTANCE ? "generic" : NULL;
}

static void
add_link (SearchLinks *links, guint family, const SearchLink *search)
{
  g_autoptr (Pattern) jobs = NULL;
  g_autoptr (Pattern) pattern = compile (search, &jobs);
  if (pattern == NULL)
    return;
  CompiledSearch link = { family, search, g_steal_pointer (&jobs),
                          pattern_substance (pattern) < GENERIC_SUBSTANCE };
  g_array_append_val (links->links, link);
  g_ptr_array_add (links->patterns, g_steal_pointer (&pattern));
}

SearchLinks *
search_links_load (Bot *bot, const Lineage *lineage, GError **error)
{
  GPtrArray *stored = store_bug_searches (bot->store, error);
  if (stored == NULL)
    return NULL;
  SearchLinks *links = g_new0 (SearchLinks, 1);
  links->stored = stored;
  links->links = g_array_new (FALSE, FALSE, sizeof (CompiledSearch));
  links->patterns = g_ptr_array_new_with_free_func ((GDestroyNotify)pattern_free);
  for (guint i = 0; i < stored->len; i++)
    {
      const SearchLink *link = stored->pdata[i];
      guint family = lineage_family_of (lineage, link->bug);
      if (lineage_is_matched (lineage, family) && (!bot->clock_is_fixed || link->created <= bot->now))
        add_link (links, family, link);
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
    g_clear_pointer (&g_array_index (links->links, CompiledSearch, i).jobs, pattern_free);
  g_clear_pointer (&links->scanner, scanner_free);
  g_array_unref (links->links);
  g_ptr_array_unref (links->stored);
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
add_hit (SearchScan *scan, const ScanHit *found, char *line, guint line_number, gboolean is_weak)
{
  const CompiledSearch *link = &g_array_index (scan->links->links, CompiledSearch, found->pattern);
  const char *job = scan->job;
  gboolean covers_job =
      link->jobs == NULL || (job != NULL && pattern_match (link->jobs, job, -1) == PATTERN_MATCH);
  SearchHit hit = { link->family, link->search, line, line_number,
                    covers_job && !is_weak && !link->is_generic };
  g_array_append_val (scan->hits, hit);
  scanner_mute (scan->links->scanner, found->pattern);
}

/* Whether all that line @number holds is a test's name or the tool talking. */
static gboolean
is_no_evidence (GPtrArray *lines, gint64 number)
{
  for (guint i = 0; i < lines->len; i++)
    if (line_at (lines, i)->number == number && line_at (lines, i)->kind != LINE_TEST
        && line_at (lines, i)->kind != LINE_SCAFFOLD)
      return FALSE;
  return TRUE;
}

static gboolean
on_text_hit (const ScanHit *found, gpointer data)
{
  SearchScan *scan = data;
  guint number = line_number_at (scan->text, found->line);
  add_hit (scan, found, g_utf8_make_valid (found->line, MIN (found->length, MAX_LINE_READ)), number,
           is_no_evidence (scan->lines, number));
  return TRUE;
}

static gboolean
on_test_hit (const ScanHit *found, gpointer data)
{
  add_hit (data, found, g_utf8_make_valid (found->line, MIN (found->length, MAX_LINE_READ)), 0, TRUE);
  return TRUE;
}

static void
hit_clear (gpointer hit)
{
  g_free (((SearchHit *)hit)->line);
}

GArray *
search_links_find (SearchLinks *links, const char *test, const char *text, GPtrArray *lines, const char *job)
{
  SearchScan scan = { links, text, job, lines, g_array_new (FALSE, FALSE, sizeof (SearchHit)) };
  g_array_set_clear_func (scan.hits, hit_clear);
  /* The name first: a search that finds it is a search for the test, even if the text repeats the name. */
  if (test != NULL)
    scanner_scan (links->scanner, test, strnlen (test, MAX_LINE_READ), on_test_hit, &scan);
  scanner_scan (links->scanner, text, strnlen (text, G_MAXINT32), on_text_hit, &scan);
  scanner_reset (links->scanner);
  return scan.hits;
}
