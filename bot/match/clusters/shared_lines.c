#include "bot/match/clusters/shared_lines.h"

#include "bot/text/keys.h"
#include "bot/text/same.h"

#define COMMON_SHARE 0.66
#define CAUSE_SHARE 0.8

gboolean
lines_alike (const char *first, const char *second)
{
  if (text_root (first) == text_root (second))
    return TRUE;
  if (texts_common_words (first, second) < GENERIC_SUBSTANCE)
    return FALSE;
  g_autoptr (Fault) one = fault_read (NULL, first);
  g_autoptr (Fault) other = fault_read (NULL, second);
  return faults_same (one, other);
}

static gboolean
is_shared (const UnusualLine *line, double share)
{
  return line->runs >= share * line->examined;
}

static void
absorb (UnusualLine *line, UnusualLine *variant)
{
  line->run_set |= variant->run_set;
  line->runs = __builtin_popcountll (line->run_set);
  variant->runs = 0;
}

static int
compare_offsets (gconstpointer a, gconstpointer b)
{
  /* Unsigned, so that an unknown offset comes last. */
  guint64 first = (*(UnusualLine *const *)a)->offset, second = (*(UnusualLine *const *)b)->offset;
  return (first > second) - (first < second);
}

/* @lines come with the commonest first, which then stands for its variants. */
static GPtrArray *
keep_shared (GPtrArray *lines, double share)
{
  if (lines == NULL)
    return NULL;
  for (guint i = 0; i < lines->len; i++)
    {
      UnusualLine *line = lines->pdata[i];
      if (line->runs == 0 || is_shared (line, share))
        continue;
      for (guint k = i + 1; k < lines->len; k++)
        {
          UnusualLine *other = lines->pdata[k];
          if (other->runs > 0 && other->console == line->console
              && lines_alike (line->normalised, other->normalised))
            absorb (line, other);
        }
    }

  for (guint i = lines->len; i-- > 0;)
    if (!is_shared (lines->pdata[i], share))
      g_ptr_array_remove_index (lines, i);
  g_ptr_array_sort (lines, compare_offsets);
  return lines;
}

GPtrArray *
shared_lines_find (Store *store, Subject subject, gint64 until, GError **error)
{
  return keep_shared (store_subject_lines (store, subject, until, COMMON_SHARE, error), COMMON_SHARE);
}

GPtrArray *
shared_lines_of_cause (Store *store, const char *cluster, GError **error)
{
  return keep_shared (store_cluster_fault_lines (store, cluster, CAUSE_SHARE, error), CAUSE_SHARE);
}
