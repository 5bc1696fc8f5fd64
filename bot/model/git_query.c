#include "bot/model/git_query.h"

#include "bot/util/error.h"

#define STRING_CHUNK_BYTES 1024

static void
query_free (gpointer query)
{
  g_clear_error (&((GitQuery *)query)->problem);
  g_free (query);
}

GitQueries *
git_queries_new (void)
{
  GitQueries *queries = g_new (GitQueries, 1);
  *queries = (GitQueries){ g_ptr_array_new_with_free_func (query_free),
                           g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
                           g_string_chunk_new (STRING_CHUNK_BYTES) };
  return queries;
}

void
git_queries_free (GitQueries *queries)
{
  g_ptr_array_unref (queries->list);
  g_hash_table_unref (queries->by_key);
  g_string_chunk_free (queries->strings);
  g_free (queries);
}

static const GError *
not_read_yet (void)
{
  static GError *problem;
  if (g_once_init_enter (&problem))
    g_once_init_leave (
        &problem, g_error_new_literal (REGBOT_ERROR, ERROR_NOT_FOUND, "it has not been read from git yet"));
  return problem;
}

const GError *
git_queries_ask (GitQueries *queries, GitQuery query)
{
  if (queries == NULL)
    return not_read_yet ();

  g_autofree char *key = g_strdup_printf ("%d %s %s %s", query.kind, query.repository, query.subject,
                                          query.base != NULL ? query.base : "");
  GitQuery *queued = g_hash_table_lookup (queries->by_key, key);
  if (queued == NULL)
    {
      queued = g_new (GitQuery, 1);
      *queued = (GitQuery){ query.kind, g_string_chunk_insert_const (queries->strings, query.repository),
                            g_string_chunk_insert_const (queries->strings, query.subject),
                            query.base != NULL ? g_string_chunk_insert_const (queries->strings, query.base)
                                               : NULL };
      g_ptr_array_add (queries->list, queued);
      g_hash_table_insert (queries->by_key, g_steal_pointer (&key), queued);
    }
  return queued->problem != NULL ? queued->problem : not_read_yet ();
}
