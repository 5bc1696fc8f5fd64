/* `clusters`, `cluster` and `cluster mark`. */
#include "bot/commands/command.h"
#include "bot/match/clusters/merges.h"
#include "bot/match/clusters/shared_lines.h"
#include "bot/match/corrections/corrections.h"
#include "bot/ports/store_audit.h"
#include "bot/ports/store_clusters.h"
#include "bot/ports/store_runs.h"
#include "bot/ports/store_symptoms.h"
#include "bot/util/error.h"
#include "bot/views/links.h"

#define MAX_SHARED_LINES 10
#define MAX_MERGED 10
#define NO_MARK "none"

static json_object *
clusters_run (Bot *bot, json_object *args, GError **error)
{
  gint64 since = json_get_int (args, "since");
  LinkFilter filter = { since != 0 ? bot->now - since : 0, bot->now, json_get_string (args, "release"),
                        json_get_string (args, "job") };
  g_autoptr (GPtrArray) clusters = store_clusters_list (bot->store, &filter, error);
  if (clusters == NULL)
    return NULL;

  json_object *list = json_object_new_array ();
  gsize limit = json_get_int (args, "limit");
  for (guint i = 0; i < clusters->len && (limit == 0 || json_length (list) < limit); i++)
    {
      const Cluster *cluster = clusters->pdata[i];
      if (cluster->mark == NULL || json_get_bool (args, "all"))
        json_append (list, cluster_to_json (cluster));
    }
  return list;
}

static const Param clusters_params[] = {
  { "since", PARAM_DURATION }, { "release", PARAM_TEXT }, { "job", PARAM_JOBS },
  { "limit", PARAM_COUNT },    { "all", PARAM_FLAG },     { 0 },
};
const Command command_clusters = { "clusters", clusters_run, clusters_params, COMMAND_LONG_LIST };

static gboolean
put_examples (Bot *bot, json_object *result, const char *id, gint64 limit, GError **error)
{
  LinkFilter filter = { .until = bot->now, .limit = MIN (limit, G_MAXINT) };
  g_autoptr (GPtrArray) links = store_subject_links (bot->store, (Subject){ .cluster = id }, &filter, error);
  json_object *examples = json_put_array (result, "examples");
  for (guint i = 0; links != NULL && i < links->len; i++)
    {
      const Link *link = links->pdata[i];
      g_autoptr (Run) run = store_run_get (bot->store, link->run, error);
      if (run == NULL)
        return FALSE;
      json_object *example = link_to_json (link);
      json_put (example, "run", run_to_json (run));
      json_append (examples, example);
    }
  return links != NULL;
}

static gboolean
put_shared_lines (Bot *bot, json_object *result, const char *id, GError **error)
{
  g_autoptr (GPtrArray) lines = shared_lines_find (bot->store, (Subject){ .cluster = id }, bot->now, error);
  json_object *shown = json_put_array (result, "shared_lines");
  for (guint i = 0; lines != NULL && i < lines->len && json_length (shown) < MAX_SHARED_LINES; i++)
    {
      const UnusualLine *line = lines->pdata[i];
      if (line->examined > 1 && (line->fault || !line->console))
        json_append (shown, unusual_line_to_json (line));
    }
  return lines != NULL;
}

static gboolean
put_bugs (Bot *bot, json_object *result, const char *id, GError **error)
{
  g_autoptr (GArray) misses = store_cluster_near_misses (bot->store, id, error);
  g_autoptr (GPtrArray) corrections = misses != NULL ? corrections_load (bot->store, error) : NULL;
  if (corrections == NULL)
    return FALSE;

  json_object *shown = json_put_array (result, "near_misses");
  for (guint i = 0; i < misses->len; i++)
    {
      const NearMiss *miss = &g_array_index (misses, NearMiss, i);
      if (!bot_may_show_bug (bot, miss->bug))
        continue;
      json_object *item = json_append_object (shown);
      put_bug_heading (bot, item, miss->bug);
      json_put_real (item, "confidence", miss->confidence);
    }

  const Correction *correction = correction_linking_cluster (corrections, id);
  json_put (result, "linked_to", NULL);
  if (correction != NULL && bot_may_show_bug (bot, correction->original))
    put_bug_heading (bot, json_put_object (result, "linked_to"), correction->original);
  return TRUE;
}

static gboolean
put_merged (Bot *bot, json_object *result, const char *id, GError **error)
{
  g_autoptr (GPtrArray) members = store_cluster_members (bot->store, id, error);
  json_object *shown = json_put_array (result, "merged");
  for (guint i = 0; members != NULL && i < members->len && json_length (shown) < MAX_MERGED; i++)
    {
      const Cluster *member = members->pdata[i];
      if (g_str_equal (member->merge_reason, MERGED_AS_FORMER))
        continue;
      json_object *item = json_append_object (shown);
      json_put_string (item, "id", member->id);
      json_put_string (item, "title", member->title);
      json_put_string (item, "reason", member->merge_reason);
    }
  return members != NULL;
}

static json_object *
cluster_run (Bot *bot, json_object *args, GError **error)
{
  g_autoptr (Cluster) cluster =
      store_cluster_get (bot->store, json_get_string (args, "cluster"), bot->now, error);
  if (cluster == NULL)
    return NULL;

  g_autoptr (json_object) result = cluster_to_json (cluster);
  gboolean done = put_examples (bot, result, cluster->id, json_get_int (args, "limit"), error)
                  && put_shared_lines (bot, result, cluster->id, error)
                  && put_merged (bot, result, cluster->id, error)
                  && put_bugs (bot, result, cluster->id, error);
  return done ? g_steal_pointer (&result) : NULL;
}

static const Param cluster_params[] = {
  { "cluster", PARAM_TEXT, PARAM_POSITIONAL | PARAM_REQUIRED },
  { "limit", PARAM_COUNT, 0, "10" },
  { 0 },
};
const Command command_cluster = { "cluster", cluster_run, cluster_params };

static json_object *
mark_run (Bot *bot, json_object *args, GError **error)
{
  g_autofree char *mark = g_ascii_strdown (json_get_string (args, "mark"), -1);
  if (!g_strv_contains ((const char *[]){ CLUSTER_INFRASTRUCTURE, CLUSTER_IGNORED, NO_MARK, NULL }, mark))
    return fail_null_with (error, ERROR_USAGE, "\"%s\" is no mark; use infrastructure, ignored or none",
                           mark);

  g_autoptr (Transaction) transaction = store_begin (bot->store, error);
  g_autoptr (Cluster) before =
      transaction != NULL ? store_cluster_get (bot->store, json_get_string (args, "cluster"), bot->now, error)
                          : NULL;
  if (before == NULL)
    return NULL;

  g_autoptr (json_object) details = json_object_new_object ();
  json_put_string (details, "cluster", before->id);
  json_put_string (details, "mark", mark);
  const char *reason = json_get_string (args, "reason");
  AuditEntry entry = { bot->now, bot->actor, "mark", .reason = reason, .details = details };
  gboolean stored = g_str_equal (mark, NO_MARK)
                        ? store_cluster_mark (bot->store, before->id, NULL, NULL, NULL, error)
                        : store_cluster_mark (bot->store, before->id, mark, bot->actor, reason, error);
  if (!stored || !store_audit_add (bot->store, &entry, error) || !store_commit (transaction, error))
    return NULL;

  g_autoptr (Cluster) after = store_cluster_get (bot->store, before->id, bot->now, error);
  return after != NULL ? cluster_to_json (after) : NULL;
}

static const Param mark_params[] = {
  { "cluster", PARAM_TEXT, PARAM_POSITIONAL | PARAM_REQUIRED },
  { "mark", PARAM_TEXT, PARAM_POSITIONAL | PARAM_REQUIRED },
  { "reason", PARAM_TEXT, PARAM_POSITIONAL | PARAM_REST },
  { 0 },
};
const Command command_cluster_mark = { "cluster mark", mark_run, mark_params, COMMAND_WRITES };

static json_object *
split_run (Bot *bot, json_object *args, GError **error)
{
  g_autofree char *id = g_ascii_strdown (json_get_string (args, "cluster"), -1);
  g_autoptr (Cluster) whole = store_cluster_get (bot->store, id, bot->now, error);
  g_autoptr (Transaction) transaction = whole != NULL ? store_begin (bot->store, error) : NULL;
  if (transaction == NULL)
    return NULL;
  g_autoptr (GPtrArray) parted = cluster_split (bot->store, id, error);
  if (parted == NULL)
    return NULL;

  g_autoptr (json_object) result = json_object_new_object ();
  json_put_string (result, "cluster", whole->id);
  json_object *ids = json_put_array (result, "parted");
  for (guint i = 0; i < parted->len; i++)
    json_append_string (ids, parted->pdata[i]);
  AuditEntry entry = { bot->now, bot->actor, "split", .reason = json_get_string (args, "reason"),
                       .details = result };
  if (!store_audit_add (bot->store, &entry, error) || !store_commit (transaction, error)
      || !triage_settle (bot, error))
    return NULL;
  return g_steal_pointer (&result);
}

static const Param split_params[] = {
  { "cluster", PARAM_TEXT, PARAM_POSITIONAL | PARAM_REQUIRED },
  { "reason", PARAM_TEXT, PARAM_POSITIONAL | PARAM_REST },
  { 0 },
};
const Command command_cluster_split = { "cluster split", split_run, split_params, COMMAND_WRITES };
