#include "bot/match/corrections/request.h"

#include "bot/match/corrections/corrections.h"
#include "bot/match/state.h"
#include "bot/ports/store_runs.h"
#include "bot/ports/store_symptoms.h"
#include "bot/text/digest.h"
#include "bot/text/normalise.h"
#include "bot/text/secrets.h"
#include "bot/util/error.h"

#include <string.h>

typedef struct
{
  Bot *bot;
  const CorrectionRequest *request;
  const Run *run; /* or NULL */
  GPtrArray *corrections;
} Correcting;

static gboolean
phrase_is_generic (const char *phrase)
{
  g_autoptr (Fault) fault = fault_read (NULL, phrase);
  return fault_cause (fault) == NULL || fault_is_generic (fault);
}

/* A generic @phrase holds only within its @test. One from a log has none, and may only take links away. */
static Correction *
add_correction (Correcting *correcting, const char *phrase, const char *test)
{
  const CorrectionRequest *request = correcting->request;
  gboolean is_generic = phrase_is_generic (phrase);
  gboolean generalises = phrase != NULL && !request->only_run
                         && (!is_generic || test != NULL || correcting->run == NULL || !request->linked);
  Correction correction = {
    .bug = request->bug,
    .linked = request->linked,
    .job = correcting->run != NULL ? g_strdup (correcting->run->job) : NULL,
    .build = correcting->run != NULL ? g_strdup (correcting->run->build) : NULL,
    .phrase = generalises ? g_strdup (phrase) : NULL,
    .test = generalises && is_generic ? g_strdup (test) : NULL,
    .actor = g_strdup (correcting->bot->actor),
    .time = correcting->bot->now,
  };
  correction_read_phrase (&correction);
  g_ptr_array_add (correcting->corrections, g_memdup2 (&correction, sizeof correction));
  return correcting->corrections->pdata[correcting->corrections->len - 1];
}

static gboolean add_occurrence (Correcting *correcting, const Occurrence *occurrence, gint64 line,
                                GError **error);

/* Evidence that is a test's name stands for what that test said in this run, if anything. */
static gboolean
add_evidence (Correcting *correcting, const Link *link, GError **error)
{
  if (link->test == NULL || g_strcmp0 (link->text, link->test) != 0)
    {
      add_correction (correcting, link->text, link->test);
      return TRUE;
    }
  g_autoptr (GPtrArray) failures =
      store_occurrences_list (correcting->bot->store, correcting->run->id, OCCURRENCES_FAILURES, error);
  for (guint i = 0; failures != NULL && i < failures->len; i++)
    {
      const Occurrence *failure = failures->pdata[i];
      if (failure->symptom.id == link->symptom && failure->symptom.main_number > 0)
        return add_occurrence (correcting, failure, 0, error);
    }
  add_correction (correcting, "", link->test);
  return failures != NULL;
}

static gboolean
add_occurrence (Correcting *correcting, const Occurrence *occurrence, gint64 line, GError **error)
{
  g_autoptr (Link) evidence = g_new0 (Link, 1);
  if (!link_take_evidence (correcting->bot->store, evidence, occurrence,
                           line != 0 ? line : occurrence->symptom.main_number, error))
    return FALSE;
  return add_evidence (correcting, evidence, error);
}

static gboolean
correct_named_test (Correcting *correcting, GError **error)
{
  const char *wanted = correcting->request->test;
  g_autoptr (GPtrArray) failures =
      store_occurrences_list (correcting->bot->store, correcting->run->id, OCCURRENCES_FAILURES, error);
  if (failures == NULL)
    return FALSE;

  const Occurrence *found = NULL;
  guint count = 0;
  for (guint i = 0; i < failures->len; i++)
    {
      const Occurrence *failure = failures->pdata[i];
      if (failure->symptom.test == NULL)
        continue;
      if (g_str_equal (failure->symptom.test, wanted))
        return add_occurrence (correcting, failure, 0, error);
      if (strcasestr (failure->symptom.test, wanted) != NULL && count++ == 0)
        found = failure;
    }
  if (count != 1)
    return fail_with (error, ERROR_USAGE,
                      "%u failed tests of this run have \"%s\" in their name; `explain` lists them", count,
                      wanted);
  return add_occurrence (correcting, found, 0, error);
}

/* Adds the line by which the judged bug is a candidate of the run, if it is one. */
static gboolean
add_candidate (Correcting *correcting, GError **error)
{
  g_autoptr (json_object) candidates =
      store_run_candidates (correcting->bot->store, correcting->run->id, error);
  JSON_FOREACH (candidate, candidates)
    if (json_get_int (candidate, "bug") == correcting->request->bug)
      add_correction (correcting, json_get_string (candidate, "text"), json_get_string (candidate, "test"));
  return candidates != NULL;
}

/* The link confirms one of the run's bugs or candidates. Otherwise it is about the run's one unexplained
 * fault, or else it corrects the run's one bug. */
static gboolean
link_the_run (Correcting *correcting, GPtrArray *links, GError **error)
{
  g_autoptr (GPtrArray) clusters = g_ptr_array_new ();
  for (guint i = 0; i < links->len; i++)
    {
      Link *link = links->pdata[i];
      if (link->bug == correcting->request->bug)
        return add_evidence (correcting, link, error);
      if (link->bug == 0)
        g_ptr_array_add (clusters, link);
    }

  if (!add_candidate (correcting, error))
    return FALSE;
  if (correcting->corrections->len > 0)
    return TRUE;

  GPtrArray *faults = clusters->len > 0 ? clusters : links;
  if (faults->len > 1 && !correcting->request->only_run)
    return fail_with (
        error, ERROR_USAGE,
        "this run has several faults; name one with --test, or link its cluster. `explain` lists them");
  if (faults->len == 1)
    return add_evidence (correcting, faults->pdata[0], error);
  add_correction (correcting, NULL, NULL);
  return TRUE;
}

/* Sets @out_line to the line by which @occurrence links to the judged bug, or to -1. */
static gboolean
find_linking_line (Correcting *correcting, const Occurrence *occurrence, gint64 *out_line, GError **error)
{
  g_autoptr (GPtrArray) links = store_symptom_links (correcting->bot->store, occurrence->symptom.id, error);
  *out_line = occurrence->bug == correcting->request->bug ? 0 : -1;
  for (guint i = 0; links != NULL && i < links->len; i++)
    if (((Link *)links->pdata[i])->bug == correcting->request->bug)
      *out_line = ((Link *)links->pdata[i])->line;
  return links != NULL;
}

static gboolean
unlink_candidate (Correcting *correcting, GError **error)
{
  return add_candidate (correcting, error)
         && (correcting->corrections->len > 0
             || fail (error, "bug %" G_GINT64_FORMAT " is neither a link nor a candidate of %s/%s",
                      correcting->request->bug, correcting->run->job, correcting->run->build));
}

/* Every line that ties the run to the bug is judged, not only the one shown as evidence. */
static gboolean
unlink_the_run (Correcting *correcting, GPtrArray *links, GError **error)
{
  const Link *shown = NULL;
  for (guint i = 0; i < links->len; i++)
    if (((Link *)links->pdata[i])->bug == correcting->request->bug)
      shown = links->pdata[i];
  if (shown == NULL)
    return unlink_candidate (correcting, error);
  if (!add_evidence (correcting, shown, error))
    return FALSE;

  g_autoptr (GPtrArray) occurrences =
      store_occurrences_list (correcting->bot->store, correcting->run->id, OCCURRENCES_LINKABLE, error);
  for (guint i = 0; occurrences != NULL && !correcting->request->only_run && i < occurrences->len; i++)
    {
      const Occurrence *occurrence = occurrences->pdata[i];
      gint64 line = -1;
      if (occurrence->symptom.id != shown->symptom
          && (!find_linking_line (correcting, occurrence, &line, error)
              || (line >= 0 && !add_occurrence (correcting, occurrence, line, error))))
        return FALSE;
    }
  return occurrences != NULL;
}

static gboolean
correct_run (Correcting *correcting, GError **error)
{
  if (correcting->request->test != NULL)
    return correct_named_test (correcting, error);
  g_autoptr (GPtrArray) links = store_run_links (correcting->bot->store, correcting->run->id, error);
  return links != NULL
         && (correcting->request->linked ? link_the_run : unlink_the_run) (correcting, links, error);
}

static gboolean
correct_cluster (Correcting *correcting, GError **error)
{
  g_autoptr (Cluster) cluster =
      store_cluster_get (correcting->bot->store, correcting->request->target, 0, error);
  if (cluster == NULL)
    return FALSE;
  gboolean has_phrase = cluster->test != NULL || !phrase_is_generic (cluster->sample);
  add_correction (correcting, has_phrase ? cluster->sample : NULL, cluster->test)->cluster =
      g_strdup (cluster->id);
  return TRUE;
}

static gboolean
correct_phrase (Correcting *correcting, GError **error)
{
  g_autofree char *phrase = g_strstrip (secrets_redact (correcting->request->target));
  if (strchr (phrase, '\n') != NULL || strlen (phrase) > MAX_LINE_READ)
    return fail_with (error, ERROR_USAGE,
                      "a phrase is one line of at most %d bytes; `rule add` takes several lines",
                      MAX_LINE_READ);

  g_autoptr (GPtrArray) lines = lines_of_output (phrase);
  g_autoptr (Triage) triage = triage_open (correcting->bot, error);
  if (triage == NULL)
    return FALSE;
  if (correcting->request->linked && lines->len > 0 && triage_discounts (triage, 0, line_at (lines, 0)))
    return fail_with (error, ERROR_USAGE, "passing runs or unrelated failures print \"%s\" too", phrase);
  if (lines->len == 0 || (correcting->request->linked && phrase_is_generic (phrase)))
    return fail_with (error, ERROR_USAGE,
                      "\"%s\" could come from any failure; quote more of the line, or use `rule add`",
                      phrase);
  add_correction (correcting, phrase, NULL);
  return TRUE;
}

static gboolean
correct_target (Correcting *correcting, GError **error)
{
  const CorrectionRequest *request = correcting->request;
  gboolean is_cluster = g_regex_match_simple ("^c[0-9a-f]{7}$", request->target, G_REGEX_CASELESS, 0);
  g_autoptr (GError) not_a_run = NULL;
  g_autoptr (Run) run =
      is_cluster ? NULL : store_run_find (correcting->bot->store, request->target, &not_a_run);
  correcting->run = run;
  if (run != NULL)
    return correct_run (correcting, error);

  if (!is_cluster && (!error_is (not_a_run, ERROR_NOT_FOUND) || strchr (request->target, ' ') == NULL))
    {
      g_propagate_error (error, g_steal_pointer (&not_a_run));
      return FALSE;
    }
  if (request->test != NULL || request->only_run)
    return fail_with (error, ERROR_USAGE, "--test and --only go with a run, and \"%s\" is none",
                      request->target);
  return is_cluster ? correct_cluster (correcting, error) : correct_phrase (correcting, error);
}

GPtrArray *
corrections_of_request (Bot *bot, const CorrectionRequest *request, GError **error)
{
  g_autoptr (GPtrArray) corrections = g_ptr_array_new_with_free_func ((GDestroyNotify)correction_free);
  Correcting correcting = { bot, request, NULL, corrections };
  return correct_target (&correcting, error) ? g_steal_pointer (&corrections) : NULL;
}
