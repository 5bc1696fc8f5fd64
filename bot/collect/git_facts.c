#include "bot/collect/git_facts.h"

#include "bot/ports/store_changes.h"
#include "bot/ports/store_payloads.h"
#include "bot/util/clock.h"
#include "bot/util/error.h"

/* How far before a stream's first payload fixes are looked for. */
#define HISTORY_SPAN (120 * DAY)

static GPtrArray *
range_from_git (Repositories *repositories, const CommitRange *range, GError **error)
{
  if (*range->base == '\0')
    return repository_history (repositories, range->repository, range->head, HISTORY_SPAN, error);

  g_autoptr (GPtrArray) changes =
      repository_log (repositories, range->repository, range->base, range->head, error);
  GPtrArray *dropped = changes != NULL
                           ? repository_log (repositories, range->repository, range->head, range->base, error)
                           : NULL;
  if (dropped == NULL)
    return NULL;

  for (guint i = 0; i < dropped->len; i++)
    ((Change *)dropped->pdata[i])->dropped = TRUE;
  g_ptr_array_extend_and_steal (changes, dropped);
  return g_steal_pointer (&changes);
}

gboolean
range_read (Bot *bot, Repositories *repositories, const CommitRange *range, GError **out_problem,
            GError **error)
{
  g_autoptr (GPtrArray) changes = range_from_git (repositories, range, out_problem);
  return changes == NULL || store_range_put (bot->store, range, changes, error);
}

static gboolean
diff_read (Bot *bot, Repositories *repositories, GitQuery *query, GError **error)
{
  g_autoptr (GPtrArray) files =
      repository_diff (repositories, query->repository, query->subject, &query->problem);
  return files == NULL || store_diff_put (bot->store, query->subject, files, bot->now, error);
}

static gboolean
ancestry_read (Bot *bot, Repositories *repositories, GitQuery *query, GError **error)
{
  g_autoptr (json_object) shipments = store_repository_shipments (bot->store, query->repository, error);
  if (shipments == NULL)
    return FALSE;
  g_autoptr (json_object) known = store_ancestry_get (bot->store, query->subject, error);
  if (known == NULL)
    return FALSE;

  g_autoptr (GHashTable) unknown = g_hash_table_new (g_str_hash, g_str_equal);
  JSON_FOREACH (shipment, shipments)
    if (json_get (known, json_get_string (shipment, "commit")) == NULL)
      g_hash_table_add (unknown, (char *)json_get_string (shipment, "commit"));

  g_autofree char **heads = (char **)g_hash_table_get_keys_as_array (unknown, NULL);
  g_autoptr (json_object) learnt = json_object_new_object ();
  repository_contains (repositories, query->repository, query->subject, heads, learnt, &query->problem);
  return json_object_object_length (learnt) == 0
         || store_ancestry_put (bot->store, query->subject, learnt, error);
}

static gboolean
change_read (Bot *bot, Repositories *repositories, GitQuery *query, GError **error)
{
  g_autoptr (ChangeRef) ref = change_ref_parse (query->subject, &query->problem);
  if (ref == NULL)
    return TRUE;
  g_autoptr (Change) change = repository_find (repositories, query->repository, ref, &query->problem);
  return change == NULL || store_change_put (bot->store, change, NULL, error);
}

static gboolean
mirrored_change_read (Bot *bot, GitQuery *query, GError **error)
{
  g_autoptr (Repositories) mirrors = repositories_open (bot->config, FALSE);
  return change_read (bot, mirrors, query, error);
}

/* A search in vain is an answer too, and is noted so that it is not repeated at once. */
static gboolean
merge_read (Bot *bot, Repositories *repositories, GitQuery *query, GError **error)
{
  if (!change_read (bot, repositories, query, error))
    return FALSE;
  g_autoptr (ChangeRef) ref = change_ref_parse (query->subject, NULL);
  if (query->problem == NULL || ref == NULL)
    return TRUE;

  g_autoptr (GError) problem = g_steal_pointer (&query->problem);
  return store_pull_search_put (bot->store, query->repository, ref->pr, bot->now,
                                error_is (problem, ERROR_NOT_FOUND) ? NULL : problem->message, error);
}

static gboolean
patch_ids_read (Bot *bot, Repositories *repositories, GitQuery *query, GError **error)
{
  g_auto (GStrv) commits =
      store_changes_without_patch_id (bot->store, query->repository, query->subject, error);
  if (commits == NULL)
    return FALSE;

  /* All are worked out before any is written, so that the write lock is held briefly. */
  g_autoptr (GPtrArray) ids = g_ptr_array_new_with_free_func (g_free);
  for (GStrv commit = commits; *commit != NULL; commit++)
    g_ptr_array_add (ids, repository_patch_id (repositories, query->repository, *commit,
                                               query->problem == NULL ? &query->problem : NULL));

  g_autoptr (Transaction) transaction = store_begin (bot->store, error);
  if (transaction == NULL)
    return FALSE;
  for (guint i = 0; i < ids->len; i++)
    if (ids->pdata[i] != NULL
        && !store_patch_id_put (bot->store, query->repository, commits[i], ids->pdata[i], error))
      return FALSE;
  return store_commit (transaction, error);
}

/* When git cannot answer, that is no @error but the query's problem. */
static gboolean
query_answer (Bot *bot, Repositories *repositories, GitQuery *query, GError **error)
{
  switch (query->kind)
    {
    case ASK_RANGE:
      return range_read (bot, repositories, &(CommitRange){ query->repository, query->base, query->subject },
                         &query->problem, error);
    case ASK_DIFF:
      return diff_read (bot, repositories, query, error);
    case ASK_ANCESTRY:
      return ancestry_read (bot, repositories, query, error);
    case ASK_CHANGE:
      return change_read (bot, repositories, query, error);
    case ASK_MIRRORED:
      return mirrored_change_read (bot, query, error);
    case ASK_MERGE:
      return merge_read (bot, repositories, query, error);
    default:
      return patch_ids_read (bot, repositories, query, error);
    }
}

/* A mirror that is not fetched cannot show that a pull request has not merged. And what a visitor typed is no
 * reason to fetch, now or later. */
static gboolean
query_answer_or_defer (Bot *bot, Repositories *repositories, GitQuery *query, GError **error)
{
  if (bot_can (bot, CAN_FETCH))
    return query_answer (bot, repositories, query, error);

  if (query->kind != ASK_MERGE && !query_answer (bot, repositories, query, error))
    return FALSE;
  gboolean fetch_may_help =
      query->kind == ASK_RANGE || query->kind == ASK_DIFF || query->kind == ASK_ANCESTRY;
  gboolean waits = query->kind == ASK_MERGE || (fetch_may_help && query->problem != NULL);
  return !waits || bot->config->git->len == 0 || store_git_query_defer (bot->store, query, bot->now, error);
}

static gpointer
work_in_rounds (Bot *bot, GitWork work, gconstpointer data, GDestroyNotify discard, GError **error)
{
  g_autoptr (Repositories) repositories = repositories_open (bot->config, bot_can (bot, CAN_FETCH));
  const GPtrArray *asked = bot->git_queries->list;
  for (guint answered = 0;;)
    {
      g_autoptr (GError) failure = NULL;
      gpointer result = work (bot, data, &failure);
      if (answered == asked->len)
        {
          if (failure != NULL)
            g_propagate_error (error, g_steal_pointer (&failure));
          return result;
        }

      if (result != NULL && discard != NULL)
        discard (result);
      for (; answered < asked->len; answered++)
        if (g_cancellable_set_error_if_cancelled (bot->cancellable, error)
            || !query_answer_or_defer (bot, repositories, asked->pdata[answered], error))
          return NULL;
    }
}

gpointer
with_git_facts (Bot *bot, GitWork work, gconstpointer data, GDestroyNotify discard, GError **error)
{
  g_autoptr (GitQueries) queries = git_queries_new ();
  GitQueries *outer = bot->git_queries;
  bot->git_queries = queries;
  gpointer result = work_in_rounds (bot, work, data, discard, error);
  bot->git_queries = outer;
  return result;
}

void
json_discard (gpointer result)
{
  json_object_put (result);
}

gboolean
git_facts_catch_up (Bot *bot, Repositories *repositories, gint64 since, GError **error)
{
  g_autoptr (GitQueries) queries = git_queries_new ();
  if (!store_git_queries_deferred (bot->store, since, queries, error))
    return FALSE;

  for (guint i = 0; i < queries->list->len && !g_cancellable_is_cancelled (bot->cancellable); i++)
    {
      GitQuery *query = queries->list->pdata[i];
      if (!query_answer (bot, repositories, query, error))
        return FALSE;
      if (query->problem == NULL && !store_git_query_answered (bot->store, query, error))
        return FALSE;
    }
  return TRUE;
}
