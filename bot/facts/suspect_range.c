#include "bot/facts/suspect_range.h"

#include "bot/facts/changes.h"
#include "bot/facts/owners.h"
#include "bot/ports/store_changes.h"
#include "bot/ports/store_payloads.h"
#include "bot/suspects/blame.h"
#include "bot/util/error.h"

/* Beyond this, changes are judged by their titles and names alone. */
#define MAX_DIFF_BYTES (64 << 20)

/* Diffs are asked for in portions, so that few are read beyond that limit. */
#define DIFFS_ASKED_AT_ONCE 250

GPtrArray *
payloads_before (Bot *bot, const Payload *payload, GError **error)
{
  GPtrArray *payloads = store_payloads_list (bot->store, payload->release, bot->now, error);
  gboolean passed = FALSE;
  for (guint i = payloads != NULL ? payloads->len : 0; i-- > 0;)
    {
      const Payload *other = payloads->pdata[i];
      gboolean kept = passed && payload_same_line (other, payload);
      passed |= g_str_equal (other->name, payload->name);
      if (!kept)
        g_ptr_array_remove_index (payloads, i);
    }
  return payloads;
}

/* The values of the other variants, such as "minor" or a job's name, are not words that a title uses for
 * them. */
static gboolean
variant_has_telling_values (const char *key)
{
  return !g_strv_contains (
      (const char *const[]){ VARIANT_UPGRADE, VARIANT_RELEASE, VARIANT_FROM_RELEASE, "job", NULL }, key);
}

void
failure_texts_add_scope (FailureTexts *failures, const Scope *scope, const GPtrArray *runs)
{
  for (guint t = 0; t < scope->length; t++)
    {
      const char *key = scope->terms[t].variant;
      if (!variant_has_telling_values (key))
        continue;

      GStrv values = scope->terms[t].values;
      for (GStrv value = values; *value != NULL; value++)
        failure_texts_add_variant (failures, *value, TRUE);
      for (guint i = 0; i < runs->len; i++)
        {
          const char *value = run_variant (runs->pdata[i], key);
          if (value != NULL && !values_have (values, value))
            failure_texts_add_variant (failures, value, FALSE);
        }
    }
}

static json_object *
ranking_to_json (GArray *ranking)
{
  json_object *suspects = json_object_new_array ();
  for (guint i = 0; i < ranking->len; i++)
    {
      const RankedChange *ranked = &g_array_index (ranking, RankedChange, i);
      json_object *suspect = change_to_json (ranked->candidate->change);
      json_put_real (suspect, "score", ranked->score);
      json_put_bool (suspect, "confident", ranked->confident);
      json_put_string (suspect, "doubt", ranked->doubt);
      json_put_string (suspect, "component", ranked->candidate->component);
      json_object *reasons = json_put_array (suspect, "reasons");
      for (guint r = 0; r < ranked->reasons->len; r++)
        {
          const SuspectReason *reason = &g_array_index (ranked->reasons, SuspectReason, r);
          json_object *entry = json_append_object (reasons);
          json_put_string (entry, "kind", reason->kind);
          json_put_string (entry, "text", reason->text);
          json_put_string (entry, "path", reason->path);
        }
      json_append (suspects, suspect);
    }
  return suspects;
}

/* Takes over @suspects. */
static json_object *
answer_new (const char *from, const char *to, json_object *suspects, const GArray *gaps)
{
  json_object *answer = json_object_new_object ();
  json_put_string (answer, "from", from);
  json_put_string (answer, "to", to);
  json_put (answer, "suspects", suspects);
  json_put (answer, "gaps", gaps_to_json (gaps));
  return answer;
}

json_object *
suspects_none (const char *to, const char *reason)
{
  g_autoptr (GArray) gaps = gaps_new ();
  gaps_add (gaps, NULL, reason);
  return answer_new (NULL, to, json_object_new_array (), gaps);
}

static void
note_mentions (Owners *owners, FailureText *failure)
{
  g_autofree char *whole = g_strconcat (failure->text, "\n", failure->test, NULL);
  g_autoptr (GArray) mentions = owners_mentioned (owners, whole);
  g_array_append_vals (failure->mentions, mentions->data, mentions->len);

  OwnerMention owner = { failure->test != NULL ? owners_of_test (owners, failure->test) : NULL, MENTION_TEST,
                         failure->test };
  if (owner.component != NULL)
    g_array_append_val (failure->mentions, owner);
}

/* Empty, with a gap, when it is not stored. *@lacking counts those. */
static GPtrArray *
diff_of (Bot *bot, const Change *change, GArray *gaps, guint *lacking, GError **error)
{
  if (change->commit == NULL)
    return g_ptr_array_new ();

  g_autoptr (GError) problem = NULL;
  GPtrArray *files = store_diff_get (bot->store, change->commit, &problem);
  if (files != NULL)
    return files;
  if (!error_is (problem, ERROR_NOT_FOUND))
    return fail_null (error, "%s", problem->message);

  GitQueries *queries = ++*lacking <= DIFFS_ASKED_AT_ONCE ? bot->git_queries : NULL;
  gaps_add (gaps, change->repository,
            git_queries_ask (queries, (GitQuery){ ASK_DIFF, change->repository, change->commit })->message);
  return g_ptr_array_new ();
}

static GPtrArray *
diffs_of (Bot *bot, ChangeSet *set, GError **error)
{

  g_autoptr (GPtrArray) diffs = g_ptr_array_new_with_free_func ((GDestroyNotify)g_ptr_array_unref);
  gsize bytes = 0;
  guint lacking = 0;
  for (guint i = 0; i < set->changes->len; i++)
    {
      if (bytes > MAX_DIFF_BYTES)
        gaps_add (set->gaps, NULL, "the range is too large to read all its diffs");
      GPtrArray *files = bytes > MAX_DIFF_BYTES
                             ? g_ptr_array_new ()
                             : diff_of (bot, set->changes->pdata[i], set->gaps, &lacking, error);
      if (files == NULL)
        return NULL;

      g_ptr_array_add (diffs, files);
      for (guint j = 0; j < files->len; j++)
        bytes +=
            strlen (((FileDiff *)files->pdata[j])->added) + strlen (((FileDiff *)files->pdata[j])->removed);
    }
  return g_steal_pointer (&diffs);
}

json_object *
suspects_between (Bot *bot, const char *from, const char *to, FailureTexts *failures, GError **error)
{
  g_autoptr (ChangeSet) set = changes_between (bot, from, to, error);
  g_autoptr (GPtrArray) diffs = set != NULL ? diffs_of (bot, set, error) : NULL;
  g_autoptr (Owners) owners = diffs != NULL ? owners_load (bot, error) : NULL;
  if (owners == NULL)
    return NULL;

  failures->tests_commits = set->to->source == NULL;
  for (guint i = 0; i < failures->list->len; i++)
    note_mentions (owners, failures->list->pdata[i]);
  g_autofree Candidate *candidates = g_new (Candidate, diffs->len + 1);
  for (guint i = 0; i < diffs->len; i++)
    {
      const Change *change = set->changes->pdata[i];
      candidates[i] =
          (Candidate){ change, diffs->pdata[i], owners_of_repository (owners, change->repository) };
    }
  g_autoptr (GArray) ranking = blame_rank (failures, candidates, diffs->len, set->gaps->len == 0);
  return answer_new (set->from->name, set->to->name, ranking_to_json (ranking), set->gaps);
}
