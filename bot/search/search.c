#include "bot/search/search.h"

#include "bot/search/quote.h"

json_object *
search_add_hit (const Search *search, json_object *match, const ScanHit *hit, gint64 line)
{
  json_object *hits = json_get (match, "hits");
  if (hits == NULL)
    hits = json_put_array (match, "hits");
  gboolean full = json_length (hits) >= SEARCH_MAX_HITS;
  json_put_bool (match, "more", full);
  if (full)
    return NULL;

  gsize start = pattern_match_start (search->pattern), end = pattern_match_end (search->pattern);
  g_autofree char *text = quote_line (hit->line, hit->length, start);
  g_autofree char *matched = quote_line (hit->line + start, MAX (end, start) - start, 0);
  json_object *shown = json_append_object (hits);
  json_put_int (shown, "line", line);
  json_put_string (shown, "text", text);
  json_put_string (shown, "match", matched);
  return shown;
}
