#include "bot/views/payloads.h"

#include "bot/facts/project.h"
#include "bot/facts/suspects.h"
#include "bot/ports/store_payloads.h"
#include "bot/util/error.h"
#include "bot/views/payload_jobs.h"
#include "bot/views/runs.h"
#include "bot/views/subjects.h"

/* Of a payload's bugs, and of its clusters. Each is measured. */
#define CAUSES_WITH_SUSPECTS 4

static json_object *
payload_facts (Bot *bot, const Payload *payload, GError **error)
{
  g_autoptr (json_object) counts = store_payload_run_counts (bot->store, payload->name, bot->now, error);
  if (counts == NULL)
    return NULL;

  json_object *facts = json_object_new_object ();
  json_put_string (facts, "name", payload->name);
  json_put_string (facts, "stream", payload->stream);
  json_put_string (facts, "release", *payload->release != '\0' ? payload->release : NULL);
  json_put_time (facts, "created", payload->created);
  json_put_string (facts, "phase", payload->phase);
  json_put_string (facts, "promoted_from", payload->promoted_from);
  json_put_string (facts, "source", payload->source);
  json_put_string (facts, "url", payload->url);
  json_put_bool (facts, "complete", payload->complete);
  json_merge (facts, json_at (counts, 0));
  return facts;
}

json_object *
payloads_view (Bot *bot, const char *release, const char *stream, gsize limit, GError **error)
{
  g_autoptr (GPtrArray) payloads = store_payloads_list (bot->store, release, bot->now, error);
  if (payloads == NULL)
    return NULL;

  g_autoptr (json_object) list = json_object_new_array ();
  for (guint i = payloads->len; i-- > 0 && (limit == 0 || json_length (list) < limit);)
    {
      const Payload *payload = payloads->pdata[i];
      if (stream != NULL && !g_pattern_match_simple (stream, payload->stream))
        continue;
      json_object *facts = payload_facts (bot, payload, error);
      if (facts == NULL)
        return NULL;
      json_append (list, facts);
    }
  return g_steal_pointer (&list);
}

json_object *
named_payloads_view (Bot *bot, int limit, GError **error)
{
  return store_named_payloads (bot->store, bot->now, limit, error);
}

static gboolean
put_neighbours (Bot *bot, const Payload *payload, json_object *facts, GError **error)
{
  g_autoptr (GPtrArray) all =
      store_payloads_list (bot->store, *payload->release != '\0' ? payload->release : NULL, bot->now, error);
  for (guint i = 0; all != NULL && i < all->len && json_get (facts, "next") == NULL; i++)
    {
      const Payload *other = all->pdata[i];
      if (payload_same_line (payload, other) && !g_str_equal (other->name, payload->name))
        json_put_string (facts, payload_compare (other, payload) < 0 ? "previous" : "next", other->name);
    }
  return all != NULL;
}

static json_object *
change_named (json_object *changes, const char *name)
{
  JSON_FOREACH (change, changes)
    if (g_strcmp0 (json_get_string (change, "name"), name) == 0)
      return change;
  return NULL;
}

/* A bug's own suspect rests on all of its runs, and the payload's ranking on one payload's. So the changes
 * that @causes name come first, and the payload's own favourite is called likely only if it has something
 * left to explain. */
static void
changes_reorder (json_object *changes, json_object *causes)
{
  json_object *ranked = json_get (changes, "suspects"), *order = json_object_new_array ();
  gboolean all_explained = json_length (causes) > 0;
  JSON_FOREACH (cause, causes)
    {
      json_object *suspect = json_get (cause, "suspect");
      const char *name = json_get_string (suspect, "name");
      all_explained &= suspect != NULL;
      if (name == NULL || change_named (ranked, name) == NULL || change_named (order, name) != NULL)
        continue;
      json_object *first = json_append_object (order);
      json_merge (first, suspect);
      json_object *of = json_put_object (first, "suspect_of");
      json_put_nonzero (of, "bug", json_get_int (cause, "bug"));
      json_put_string (of, "cluster", json_get_string (cause, "cluster"));
    }

  gboolean is_overruled = all_explained || json_length (order) > 0;
  json_put_bool (changes, "named_by_causes", json_length (order) > 0);
  json_put_bool (changes, "explained_elsewhere", all_explained && json_length (order) == 0);
  JSON_FOREACH (change, ranked)
    if (change_named (order, json_get_string (change, "name")) == NULL)
      {
        json_put_bool (change, "confident", json_get_bool (change, "confident") && !is_overruled);
        json_append (order, json_object_get (change));
      }
  json_put (changes, "suspects", order);
}

static gboolean
put_suspects_of_causes (Bot *bot, json_object *view, GError **error)
{
  g_autoptr (json_object) causes = json_object_new_array ();
  g_autoptr (Assessor) assessor = assessor_new (bot);
  for (const char *const *key = (const char *const[]){ "bugs", "clusters", NULL }; *key != NULL; key++)
    for (gsize i = 0; i < json_length (json_get (view, *key)); i++)
      {
        json_object *cause = json_at (json_get (view, *key), i);
        if (i < CAUSES_WITH_SUSPECTS && !put_first_suspect (assessor, bot, cause, error))
          return FALSE;
        json_append (causes, json_object_get (cause));
      }
  if (json_get (view, "changes") != NULL)
    changes_reorder (json_get (view, "changes"), causes);
  return TRUE;
}

/* Without its changes, which need git, the view is still worth having. */
static gboolean
put_described (Bot *bot, const Payload *payload, json_object *view, GError **error)
{
  g_autoptr (json_object) facts = payload_facts (bot, payload, error);
  if (facts == NULL || !put_neighbours (bot, payload, facts, error))
    return FALSE;
  json_merge (json_get (view, "facts"), facts);

  g_autoptr (GError) problem = NULL;
  json_put (view, "changes", suspects_of_payload (bot, payload->name, NULL, &problem));
  json_put_string (view, "changes_problem", problem != NULL ? problem->message : NULL);
  return put_suspects_of_causes (bot, view, error);
}

json_object *
payload_view (Bot *bot, const char *name, GError **error)
{
  g_autoptr (GError) problem = NULL;
  g_autoptr (Payload) payload = store_payload_get (bot->store, name, bot->now, &problem);
  RunFilter filter = { .until = bot->now, .payload = payload != NULL ? payload->name : name };
  g_autoptr (json_object) runs = runs_view (bot, filter, (Subject){ 0 }, error);
  if (runs == NULL)
    return NULL;
  gboolean only_runs_name_it = error_is (problem, ERROR_NOT_FOUND) && json_length (runs) > 0;
  if (payload == NULL && !only_runs_name_it)
    {
      g_propagate_error (error, g_steal_pointer (&problem));
      return NULL;
    }
  g_autoptr (json_object) counts = store_payload_run_counts (bot->store, filter.payload, bot->now, error);
  if (counts == NULL)
    return NULL;

  g_autoptr (json_object) view = json_object_new_object ();
  json_object *facts = json_put_object (view, "facts");
  json_put_string (facts, "name", filter.payload);
  json_put (facts, "counts", json_object_get (json_at (counts, 0)));
  if (!put_causes (bot, runs, view, error) || (payload != NULL && !put_described (bot, payload, view, error)))
    return NULL;
  return g_steal_pointer (&view);
}

static gboolean
put_last_accepted (Bot *bot, json_object *facts, GError **error)
{
  g_autoptr (GPtrArray) payloads =
      store_payloads_list (bot->store, json_get_string (facts, "release"), bot->now, error);
  if (payloads == NULL)
    return FALSE;

  int rejected = 0;
  json_put (facts, "last_accepted", NULL);
  for (guint i = payloads->len; i-- > 0;)
    {
      const Payload *payload = payloads->pdata[i];
      if (g_strcmp0 (payload->stream, json_get_string (facts, "stream")) != 0)
        continue;
      rejected += g_strcmp0 (payload->phase, "rejected") == 0;
      if (g_strcmp0 (payload->phase, "accepted") != 0)
        continue;

      json_object *accepted = json_put_object (facts, "last_accepted");
      json_put_string (accepted, "name", payload->name);
      json_put_time (accepted, "created", payload->created);
      json_put_int (accepted, "age", bot->now - payload->created);
      break;
    }
  json_put_int (facts, "rejected_since", rejected);
  return TRUE;
}

json_object *
payload_explanation (Bot *bot, const char *name, GError **error)
{
  g_autoptr (json_object) view = payload_view (bot, name, error);
  if (view == NULL)
    return NULL;

  json_object *facts = json_get (view, "facts");
  if (!put_last_accepted (bot, facts, error)
      || !payload_jobs_put (bot, json_get_string (facts, "name"), view, error)
      || !project_put (bot, view, error))
    return NULL;
  json_put (view, "payload", json_object_get (facts));
  json_object_object_del (view, "facts");
  return g_steal_pointer (&view);
}
