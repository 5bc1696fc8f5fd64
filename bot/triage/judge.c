#include "bot/triage/judge.h"

#include "bot/ports/store_runs.h"
#include "bot/ports/store_symptoms.h"
#include "bot/read/mask.h"
#include "bot/text/secrets.h"
#include "bot/triage/digest.h"
#include "bot/triage/headline.h"
#include "bot/triage/state.h"
#include "bot/util/error.h"

#include <string.h>

typedef struct
{
  Bot *bot;
  const Judgement *judgement;
  const Run *run; /* or NULL */
  GPtrArray *verdicts;
} Judging;

/* A generic @phrase holds only within its @test. One from a log has none, and may only take links away. */
static Verdict *
add_verdict (Judging *judging, const char *phrase, const char *test)
{
  const Judgement *judgement = judging->judgement;
  g_autofree char *headline = headline_of_line (phrase);
  gboolean is_generic = headline_is_generic (headline);
  gboolean generalises = phrase != NULL && !judgement->only_run
                         && (!is_generic || test != NULL || judging->run == NULL || !judgement->linked);
  Verdict verdict = {
    .bug = judgement->bug,
    .linked = judgement->linked,
    .job = judging->run != NULL ? g_strdup (judging->run->job) : NULL,
    .build = judging->run != NULL ? g_strdup (judging->run->build) : NULL,
    .phrase = generalises ? g_strdup (phrase) : NULL,
    .masked = generalises ? g_steal_pointer (&headline) : NULL,
    .test = generalises && is_generic ? g_strdup (test) : NULL,
    .actor = g_strdup (judging->bot->actor),
    .time = judging->bot->now,
  };
  g_ptr_array_add (judging->verdicts, g_memdup2 (&verdict, sizeof verdict));
  return judging->verdicts->pdata[judging->verdicts->len - 1];
}

/* A failure's evidence at line 0 is its test's name: it has no text. */
static void
add_evidence (Judging *judging, const Link *link)
{
  add_verdict (judging, link->test != NULL && link->line == 0 ? "" : link->text, link->test);
}

static gboolean
add_finding (Judging *judging, const Finding *finding, gint64 line, GError **error)
{
  g_autoptr (Link) evidence = g_new0 (Link, 1);
  if (!link_take_evidence (judging->bot->store, evidence, finding,
                           line != 0 ? line : finding->symptom.main_number, error))
    return FALSE;
  add_evidence (judging, evidence);
  return TRUE;
}

static gboolean
judge_named_test (Judging *judging, GError **error)
{
  const char *wanted = judging->judgement->test;
  g_autoptr (GPtrArray) failures =
      store_findings_list (judging->bot->store, judging->run->id, FINDINGS_FAILURES, error);
  if (failures == NULL)
    return FALSE;

  const Finding *found = NULL;
  guint count = 0;
  for (guint i = 0; i < failures->len; i++)
    {
      const Finding *failure = failures->pdata[i];
      if (g_str_equal (failure->symptom.test, wanted))
        return add_finding (judging, failure, 0, error);
      if (strcasestr (failure->symptom.test, wanted) != NULL && count++ == 0)
        found = failure;
    }
  if (count != 1)
    return fail_with (error, ERROR_USAGE,
                      "%u failed tests of this run have \"%s\" in their name; `explain` lists them", count,
                      wanted);
  return add_finding (judging, found, 0, error);
}

/* The link is about the run's one unexplained fault, or else it corrects or confirms the run's one bug. */
static gboolean
link_the_run (Judging *judging, GPtrArray *links, GError **error)
{
  g_autoptr (GPtrArray) clusters = g_ptr_array_new ();
  for (guint i = 0; i < links->len; i++)
    {
      Link *link = links->pdata[i];
      if (link->bug == judging->judgement->bug)
        {
          add_evidence (judging, link);
          return TRUE;
        }
      if (link->bug == 0)
        g_ptr_array_add (clusters, link);
    }

  GPtrArray *faults = clusters->len > 0 ? clusters : links;
  if (faults->len > 1 && !judging->judgement->only_run)
    return fail_with (
        error, ERROR_USAGE,
        "this run has several faults; name one with --test, or link its cluster. `explain` lists them");
  if (faults->len == 1)
    add_evidence (judging, faults->pdata[0]);
  else
    add_verdict (judging, NULL, NULL);
  return TRUE;
}

/* Sets @out_line to the line by which @finding links to the judged bug, or to -1. */
static gboolean
find_linking_line (Judging *judging, const Finding *finding, gint64 *out_line, GError **error)
{
  g_autoptr (GPtrArray) links = store_symptom_links (judging->bot->store, finding->symptom.id, error);
  *out_line = finding->bug == judging->judgement->bug ? 0 : -1;
  for (guint i = 0; links != NULL && i < links->len; i++)
    if (((Link *)links->pdata[i])->bug == judging->judgement->bug)
      *out_line = ((Link *)links->pdata[i])->line;
  return links != NULL;
}

static gboolean
unlink_candidate (Judging *judging, GError **error)
{
  g_autoptr (json_object) candidates = store_run_candidates (judging->bot->store, judging->run->id, error);
  JSON_FOREACH (candidate, candidates)
    if (json_get_int (candidate, "bug") == judging->judgement->bug)
      add_verdict (judging, json_get_string (candidate, "text"), json_get_string (candidate, "test"));
  return candidates != NULL
         && (judging->verdicts->len > 0
             || fail (error, "bug %" G_GINT64_FORMAT " is neither a link nor a candidate of %s/%s",
                      judging->judgement->bug, judging->run->job, judging->run->build));
}

/* Every line that ties the run to the bug is judged, not only the one shown as evidence. */
static gboolean
unlink_the_run (Judging *judging, GPtrArray *links, GError **error)
{
  const Link *shown = NULL;
  for (guint i = 0; i < links->len; i++)
    if (((Link *)links->pdata[i])->bug == judging->judgement->bug)
      shown = links->pdata[i];
  if (shown == NULL)
    return unlink_candidate (judging, error);
  add_evidence (judging, shown);

  g_autoptr (GPtrArray) findings =
      store_findings_list (judging->bot->store, judging->run->id, FINDINGS_LINKABLE, error);
  for (guint i = 0; findings != NULL && !judging->judgement->only_run && i < findings->len; i++)
    {
      const Finding *finding = findings->pdata[i];
      gint64 line = -1;
      if (finding->symptom.id != shown->symptom
          && (!find_linking_line (judging, finding, &line, error)
              || (line >= 0 && !add_finding (judging, finding, line, error))))
        return FALSE;
    }
  return findings != NULL;
}

static gboolean
judge_run (Judging *judging, GError **error)
{
  if (judging->judgement->test != NULL)
    return judge_named_test (judging, error);
  g_autoptr (GPtrArray) links = store_run_links (judging->bot->store, judging->run->id, error);
  return links != NULL
         && (judging->judgement->linked ? link_the_run : unlink_the_run) (judging, links, error);
}

static gboolean
judge_cluster (Judging *judging, GError **error)
{
  g_autoptr (Cluster) cluster = store_cluster_get (judging->bot->store, judging->judgement->target, 0, error);
  if (cluster == NULL)
    return FALSE;
  gboolean has_phrase = cluster->test != NULL || !headline_is_generic (cluster->signature);
  add_verdict (judging, has_phrase ? cluster->sample : NULL, cluster->test)->cluster = g_strdup (cluster->id);
  return TRUE;
}

static gboolean
judge_phrase (Judging *judging, GError **error)
{
  g_autofree char *phrase = g_strstrip (secrets_mask (judging->judgement->target));
  if (strchr (phrase, '\n') != NULL || strlen (phrase) > MASK_MAX_LINE)
    return fail_with (error, ERROR_USAGE,
                      "a phrase is one line of at most %d bytes; `rule add` takes several lines",
                      MASK_MAX_LINE);

  gboolean is_routine = FALSE;
  g_autofree char *headline = headline_of_line (phrase);
  if (!store_routine_has (judging->bot->store, digest_printed_line (phrase), &is_routine, error))
    return FALSE;
  if (judging->judgement->linked && is_routine)
    return fail_with (error, ERROR_USAGE, "passing runs or unrelated failures print \"%s\" too", phrase);
  if (*headline == '\0' || (judging->judgement->linked && headline_is_generic (headline)))
    return fail_with (error, ERROR_USAGE,
                      "\"%s\" could come from any failure; quote more of the line, or use `rule add`",
                      phrase);
  add_verdict (judging, phrase, NULL);
  return TRUE;
}

static gboolean
judge_target (Judging *judging, GError **error)
{
  const Judgement *judgement = judging->judgement;
  gboolean is_cluster = g_regex_match_simple ("^c[0-9a-f]{7}$", judgement->target, G_REGEX_CASELESS, 0);
  g_autoptr (GError) not_a_run = NULL;
  g_autoptr (Run) run =
      is_cluster ? NULL : store_run_find (judging->bot->store, judgement->target, &not_a_run);
  judging->run = run;
  if (run != NULL)
    return judge_run (judging, error);

  if (!is_cluster && (!error_is (not_a_run, ERROR_NOT_FOUND) || strchr (judgement->target, ' ') == NULL))
    {
      g_propagate_error (error, g_steal_pointer (&not_a_run));
      return FALSE;
    }
  if (judgement->test != NULL || judgement->only_run)
    return fail_with (error, ERROR_USAGE, "--test and --only go with a run, and \"%s\" is none",
                      judgement->target);
  return is_cluster ? judge_cluster (judging, error) : judge_phrase (judging, error);
}

GPtrArray *
judgement_verdicts (Bot *bot, const Judgement *judgement, GError **error)
{
  g_autoptr (GPtrArray) verdicts = g_ptr_array_new_with_free_func ((GDestroyNotify)verdict_free);
  Judging judging = { bot, judgement, NULL, verdicts };
  return judge_target (&judging, error) ? g_steal_pointer (&verdicts) : NULL;
}
