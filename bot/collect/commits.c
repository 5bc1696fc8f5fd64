#include "bot/collect/git_facts.h"
#include "bot/collect/payloads.h"
#include "bot/model/gap.h"
#include "bot/ports/store_changes.h"
#include "bot/ports/store_payloads.h"
#include "bot/util/clock.h"
#include "bot/util/error.h"

#define TESTED_CURSOR "payloads.last_run"
#define DIFFS_KEPT (60 * DAY)
#define RANGES_RETRIED (30 * DAY)
#define WARNED_REPOSITORIES 5

/* A commit takes its place by when it was made, so that testing an old one again does not move it. Where git
 * cannot say, its first run does. */
static gboolean
put_tested_commit (Bot *bot, Repositories *repositories, json_object *tested, GError **error)
{
  const char *commit = json_get_string (tested, "commit");
  if (!commit_id_is_valid (commit))
    return TRUE;

  g_autofree char *url = repository_url_normalize (json_get_string (tested, "repository"));
  g_autoptr (Change) change =
      repository_find (repositories, url, &(ChangeRef){ .commit = (char *)commit }, NULL);
  Payload *payload = g_new (Payload, 1);
  *payload = (Payload){ .name = g_strdup (commit),
                        .stream = g_strdup (repository_name (url)),
                        .release = g_strdup (json_get_string (tested, "release")),
                        .created = MIN (json_get_int (tested, "started"),
                                        change != NULL ? change->merged : G_MAXINT64),
                        .complete = TRUE };
  g_autoptr (PayloadRecord) record = payload_record_new (payload);
  g_ptr_array_add (record->images, image_new (repository_name (url), url, commit));
  return store_payload_put (bot->store, record, error);
}

static gboolean
put_tested_commits (Bot *bot, Repositories *repositories, GError **error)
{
  gint64 after, last;
  if (!store_number_get (bot->store, TESTED_CURSOR, &after, error))
    return FALSE;
  g_autoptr (json_object) commits = store_tested_commits (bot->store, after, &last, error);
  if (commits == NULL)
    return FALSE;

  JSON_FOREACH (tested, commits)
    if (!put_tested_commit (bot, repositories, tested, error))
      return FALSE;
  return last <= after || store_number_set (bot->store, TESTED_CURSOR, last, error);
}

static gboolean
queue_step (Bot *bot, const char *previous, const Payload *payload, GError **error)
{
  Store *store = bot->store;
  g_autoptr (GPtrArray) from = store_payload_images (store, previous, error);
  g_autoptr (GPtrArray) to = from != NULL ? store_payload_images (store, payload->name, error) : NULL;
  g_autoptr (Transaction) transaction = to != NULL ? store_begin (store, error) : NULL;
  if (transaction == NULL)
    return FALSE;

  g_autoptr (GArray) ranges = ranges_between (from, to);
  for (guint i = 0; i < ranges->len; i++)
    if (!store_range_queue (store, &g_array_index (ranges, CommitRange, i), bot->now, error))
      return FALSE;
  return store_payload_set_compared (store, payload->name, previous, error)
         && store_commit (transaction, error);
}

static gboolean
queue_steps (Bot *bot, GError **error)
{
  g_autoptr (GPtrArray) payloads = store_payloads_list (bot->store, NULL, bot->now, error);
  if (payloads == NULL)
    return FALSE;

  g_autoptr (GPtrArray) lines = payloads_by_line (payloads);
  for (guint i = 0; i < lines->len; i++)
    {
      const GPtrArray *line = lines->pdata[i];
      const char *previous = "";
      for (guint j = 0; j < line->len; j++)
        {
          const Payload *payload = line->pdata[j];
          if (g_strcmp0 (payload->compared_with, previous) != 0
              && !queue_step (bot, previous, payload, error))
            return FALSE;
          previous = payload->name;
        }
    }
  return TRUE;
}

/* Reads the queued ranges of one repository, from *@index on. */
static gboolean
read_repository (Bot *bot, Repositories *repositories, json_object *queue, gsize *index, json_object *summary,
                 GArray *gaps, GError **error)
{
  const char *url = json_get_string (json_at (queue, *index), "repository");
  gboolean readable = TRUE;
  int read = 0;
  for (; *index < json_length (queue); ++*index)
    {
      json_object *entry = json_at (queue, *index);
      if (!g_str_equal (json_get_string (entry, "repository"), url))
        break;
      CommitRange range = { url, json_get_string (entry, "base"), json_get_string (entry, "head") };
      g_autoptr (GError) problem = NULL;
      if (readable && !range_read (bot, repositories, &range, &problem, error))
        return FALSE;
      read += readable && problem == NULL;
      /* History is a bonus that no repository is fetched for. */
      if (problem != NULL && *range.base != '\0')
        gaps_add (gaps, url, problem->message);
      readable = readable && (problem == NULL || repository_is_mirrored (repositories, url));
    }

  g_autofree char *component = read > 0 ? repository_component (repositories, url) : NULL;
  json_put_int (summary, "ranges", json_get_int (summary, "ranges") + read);
  return read == 0 || store_repository_set_component (bot->store, url, component, error);
}

static void
warn_of_gaps (json_object *summary, GArray *gaps)
{
  json_put_int (summary, "gaps", gaps->len);
  for (gsize i = 0; i < MIN (gaps->len, WARNED_REPOSITORIES); i++)
    {
      const Gap *gap = &g_array_index (gaps, Gap, i);
      g_autofree char *warning = g_strdup_printf ("repository %s: %s", gap->repository, gap->reason);
      collect_payloads_warn (summary, warning);
    }
}

static gboolean
read_queue (Bot *bot, Repositories *repositories, json_object *summary, GError **error)
{
  g_autoptr (json_object) queue = store_ranges_queued (bot->store, bot->now - RANGES_RETRIED, error);
  if (queue == NULL)
    return FALSE;

  g_autoptr (GArray) gaps = gaps_new ();
  json_put_int (summary, "ranges", 0);
  for (gsize index = 0; index < json_length (queue) && !g_cancellable_is_cancelled (bot->cancellable);)
    {
      bot_progress (bot, "git", index, json_length (queue));
      if (!read_repository (bot, repositories, queue, &index, summary, gaps, error))
        return FALSE;
    }
  warn_of_gaps (summary, gaps);
  return TRUE;
}

gboolean
collect_commits (Bot *bot, json_object *summary, GError **error)
{
  g_autoptr (Repositories) repositories = repositories_open (bot->config, TRUE);
  if (!put_tested_commits (bot, repositories, error))
    return FALSE;
  return bot->config->git->len == 0
         || (queue_steps (bot, error) && read_queue (bot, repositories, summary, error)
             && git_facts_catch_up (bot, repositories, bot->now - RANGES_RETRIED, error)
             && store_diffs_forget (bot->store, bot->now - DIFFS_KEPT, error));
}
