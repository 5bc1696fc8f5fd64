/* `clusters`, `cluster`, `cluster mark` and `cluster split`. */
#include "bot/views/clusters.h"
#include "bot/commands/command.h"
#include "bot/match/clusters/merges.h"
#include "bot/match/links_lock.h"
#include "bot/match/triage.h"
#include "bot/ports/store_audit.h"
#include "bot/ports/store_clusters.h"
#include "bot/ports/store_symptoms.h"
#include "bot/util/error.h"

#define NO_MARK "none"

static json_object *
clusters_run (Bot *bot, json_object *args, GError **error)
{
  gint64 since = json_get_int (args, "since");
  LinkFilter filter = { since != 0 ? bot->now - since : 0, bot->now, json_get_string (args, "release"),
                        json_get_string (args, "job") };
  return clusters_view (bot, &filter, json_get_bool (args, "all"), json_get_int (args, "limit"), error);
}

static const Param clusters_params[] = {
  { "since", PARAM_DURATION }, { "release", PARAM_TEXT }, { "job", PARAM_JOBS },
  { "limit", PARAM_COUNT },    { "all", PARAM_FLAG },     { 0 },
};
const Command command_clusters = { "clusters", clusters_run, clusters_params, COMMAND_LONG_LIST };

static json_object *
cluster_run (Bot *bot, json_object *args, GError **error)
{
  return cluster_view (bot, json_get_string (args, "cluster"), json_get_int (args, "limit"), error);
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
  g_autoptr (LinksLock) lock = links_lock ();
  g_autoptr (Cluster) whole = store_cluster_get (bot->store, id, bot->now, error);
  if (whole == NULL)
    return NULL;
  g_autoptr (Transaction) transaction = store_begin (bot->store, error);
  if (transaction == NULL)
    return NULL;
  g_autoptr (GPtrArray) parted = cluster_split (bot->store, id, error);
  if (parted == NULL)
    return NULL;
  if (parted->len == 0)
    return fail_null_with (
        error, ERROR_USAGE,
        "nothing was merged into %s; to take a fault out of it, link one of its runs to a bug", id);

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
