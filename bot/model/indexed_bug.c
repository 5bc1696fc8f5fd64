#include "bot/model/indexed_bug.h"

void
search_link_free (SearchLink *link)
{
  g_free (link->regex);
  g_free (link->jobs);
  g_free (link->url);
  g_free (link);
}
