#include "bot/views/review.h"
#include "bot/facts/details.h"

#include "bot/ports/store_links.h"
#include "bot/ports/store_review.h"
#include "bot/ports/store_runs.h"
#include "bot/ports/store_symptoms.h"
#include "bot/text/digest.h"
#include "bot/text/normalise.h"
#include "bot/views/differences.h"
#include "bot/views/links.h"
#include "bot/views/restricted.h"

#define SURE_CONFIDENCE 0.95 /* a quoted cause reaches it, and a name alone does not */
#define MIN_CANDIDATE_CONFIDENCE 0.3

/* NULL when it is not worth asking about. */
static const char *
why_ask (const ReviewEvidence *evidence)
{
  if (!evidence->linked)
    return "candidate";
  if (evidence->confidence < SURE_CONFIDENCE)
    return "doubtful";
  return evidence->confirmed ? NULL : "first";
}

/* Those of @found that the caller is asked about. A bug is asked about once at a time, since the answer often
 * settles its other lines. */
static GPtrArray *
questions_pick (Bot *bot, GArray *found)
{
  GPtrArray *questions = g_ptr_array_new ();
  g_autoptr (GHashTable) asked = g_hash_table_new (g_int64_hash, g_int64_equal);
  for (guint i = 0; i < found->len; i++)
    {
      ReviewEvidence *evidence = &g_array_index (found, ReviewEvidence, i);
      if (why_ask (evidence) == NULL || !g_hash_table_add (asked, &evidence->bug))
        continue;
      if ((evidence->is_public && !bot->is_replay) || bot_may_show_bug (bot, evidence->bug))
        g_ptr_array_add (questions, evidence);
    }
  return questions;
}

/* Leaves @item empty if the run no longer has it. */
static gboolean
put_link (Bot *bot, json_object *item, RunId run, BugId bug, GError **error)
{
  g_autoptr (GPtrArray) links = store_run_links (bot->store, run, error);
  for (guint i = 0; links != NULL && i < links->len; i++)
    if (((const Link *)links->pdata[i])->bug == bug)
      {
        g_autoptr (json_object) link = link_view (bot, links->pdata[i]);
        json_merge (item, link);
      }
  return links != NULL;
}

/* The line of @text that was normalised to @headline, or else its first. */
static char *
line_of_headline (const char *text, const char *headline)
{
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  for (GStrv line = lines; *line != NULL; line++)
    {
      g_autofree char *normalised = normalise_line_dup (*line, -1);
      if (strstr (normalised, headline) != NULL)
        return text_line_dup (*line, 1);
    }
  return text_line_dup (text, 1);
}

/* A candidate has its failure's line without the ids and numbers, which would all show as differences. */
static gboolean
put_printed_line (Bot *bot, json_object *item, RunId run, GError **error)
{
  g_autoptr (GPtrArray) failures = store_run_failures (bot->store, run, error);
  for (guint i = 0; failures != NULL && i < failures->len; i++)
    {
      const Failure *failure = failures->pdata[i];
      if (g_strcmp0 (failure->test, json_get_string (item, "test")) != 0)
        continue;
      gint64 number = json_get_int (item, "line");
      g_autofree char *line = number > 0
                                  ? text_line_dup (failure->text, number)
                                  : line_of_headline (failure->text, json_get_string (item, "text") ?: "");
      if (line != NULL && *line != '\0')
        json_put_string (item, "text", line);
      break;
    }
  return failures != NULL;
}

/* A link by a test's name has that name for its text, which says nothing of why the run failed. */
static gboolean
put_failure_of_name (Bot *bot, json_object *item, RunId run, GError **error)
{
  if (g_strcmp0 (json_get_string (item, "basis"), "name") != 0)
    return TRUE;
  g_autoptr (GPtrArray) failures = store_occurrences_list (bot->store, run, OCCURRENCES_FAILURES, error);
  for (guint i = 0; failures != NULL && i < failures->len; i++)
    {
      const Occurrence *failure = failures->pdata[i];
      if (g_strcmp0 (failure->symptom.test, json_get_string (item, "test")) == 0)
        json_put_string (item, "text", failure->symptom.headline);
    }
  json_put_bool (item, "by_name", TRUE);
  json_put_int (item, "line", 0);
  return failures != NULL && put_printed_line (bot, item, run, error);
}

static gboolean
put_candidate (Bot *bot, json_object *item, RunId run, BugId bug, GError **error)
{
  g_autoptr (json_object) candidates = store_run_candidates (bot->store, run, error);
  JSON_FOREACH (candidate, candidates)
    if (json_get_int (candidate, "bug") == bug)
      {
        json_merge (item, candidate);
        put_bug_heading (bot, item, bug);
      }
  return candidates != NULL && put_printed_line (bot, item, run, error);
}

/* The bug's quote has them too. */
static gboolean
join_details (Bot *bot, json_object *item, RunId run, GError **error)
{
  if (!details_put (bot->store, item, run, error))
    return FALSE;
  g_autoptr (GString) text = g_string_new (json_get_string (item, "text"));
  JSON_FOREACH (detail, json_get (item, "details"))
    g_string_append_printf (text, " %s", json_object_get_string (detail));
  if (json_length (json_get (item, "details")) > 0)
    json_put_string (item, "text", text->str);
  json_object_object_del (item, "details");
  return TRUE;
}

static gboolean
item_append (Bot *bot, json_object *items, const ReviewEvidence *question, GError **error)
{
  g_autoptr (Run) run = store_run_get (bot->store, question->run, error);
  if (run == NULL)
    return FALSE;
  g_autoptr (json_object) item = json_object_new_object ();
  BugId bug = question->bug;
  if (question->linked ? !put_link (bot, item, run->id, bug, error)
                       : !put_candidate (bot, item, run->id, bug, error))
    return FALSE;
  if (json_get (item, "bug") == NULL)
    return TRUE;
  if (!put_failure_of_name (bot, item, run->id, error) || !join_details (bot, item, run->id, error))
    return FALSE;

  /* Before the quote is copied into the differences. */
  restricted_filter (bot, item);
  const char *compared = json_get_string (item, json_get_bool (item, "by_name") ? "test" : "text");
  json_put (item, "differences", differences_view (compared ?: "", json_get_string (item, "quote") ?: ""));
  json_put_string (item, "why", why_ask (question));
  json_put_int (item, "runs", question->runs);
  json_put (item, "run", run_to_json (run));
  json_append (items, g_steal_pointer (&item));
  return TRUE;
}

static void
answers_add (json_object *sum, json_object *row)
{
  json_put_int (sum, "judged", json_get_int (sum, "judged") + json_get_int (row, "judged"));
  json_put_int (sum, "right", json_get_int (sum, "right") + json_get_int (row, "right"));
}

static gboolean
put_record (Bot *bot, json_object *view, GError **error)
{
  json_object *record = json_put_object (view, "record");
  json_object *sure = json_put_object (record, "sure"), *doubtful = json_put_object (record, "doubtful");
  answers_add (record, NULL);
  answers_add (sure, NULL);
  answers_add (doubtful, NULL);

  g_autoptr (json_object) rows = store_link_record (bot->store, SURE_CONFIDENCE, error);
  JSON_FOREACH (row, rows)
    {
      answers_add (record, row);
      answers_add (json_get_bool (row, "sure") ? sure : doubtful, row);
    }
  return rows != NULL;
}

json_object *
review_view (Bot *bot, gint64 since, gsize limit, GError **error)
{
  g_autoptr (GArray) evidence =
      store_review_evidence (bot->store, since, bot->now, MIN_CANDIDATE_CONFIDENCE, error);
  if (evidence == NULL)
    return NULL;
  g_autoptr (GPtrArray) questions = questions_pick (bot, evidence);

  g_autoptr (json_object) view = json_object_new_object ();
  json_object *items = json_put_array (view, "items");
  gsize read = 0;
  for (; read < questions->len && (limit == 0 || json_length (items) < limit); read++)
    if (!item_append (bot, items, questions->pdata[read], error))
      return NULL;
  json_put_int (view, "waiting", (gint64)(json_length (items) + questions->len - read));
  return put_record (bot, view, error) ? g_steal_pointer (&view) : NULL;
}
