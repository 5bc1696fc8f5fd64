/* Loading a PolicyInput from the store. */
#include "bot/stages/deciding/deliberation.h"

#include "bot/collect/bugs.h"
#include "bot/decide/policies.h"
#include "bot/facts/impact.h"
#include "bot/match/clusters/company.h"
#include "bot/match/triage.h"
#include "bot/measure/fix_status.h"
#include "bot/ports/store_actions.h"
#include "bot/ports/store_bugs.h"
#include "bot/ports/store_links.h"
#include "bot/ports/store_runs.h"

#define LINKS_EXAMINED 200

/* The first step whose payload was built at @time or later. */
static int
step_from (const Tallies *tallies, gint64 time)
{
  int step = 0;
  while (step < tallies_span (tallies).end && tallies_step (tallies, step)->time < time)
    step++;
  return step;
}

static void
counts_take (PolicyInput *input, const Assessment *assessment)
{
  const Tallies *tallies = assessment->tallies;
  const gboolean *jobs = assessment->measurements.in_scope;
  int end = tallies_span (tallies).end;
  int silent = step_from (tallies, input->last_seen + 1);
  int shipped = step_from (tallies, input->bug->state_since + SHIPPING_TIME);
  input->until_last_seen = tallies_count (tallies, &(Selection){ { 0, silent }, jobs });
  input->since_last_seen = tallies_count (tallies, &(Selection){ { silent, end }, jobs, .conclusive = TRUE });
  input->after_closing = tallies_count (tallies, &(Selection){ { shipped, end }, jobs });
}

static gboolean
strikes_only_upgrades (const Measurements *measurements)
{
  GStrv upgrades = scope_values (&measurements->scope, VARIANT_UPGRADE);
  return upgrades != NULL && !values_have (upgrades, "none");
}

static void
measurements_copy (PolicyInput *input, const Assessment *assessment)
{
  const Measurements *measurements = &assessment->measurements;
  input->release = assessment->release;
  input->first_counted = assessment->first_seen;
  input->last_counted = assessment->last_seen;
  input->total = measurements->total;
  input->rate = measurements->rate;
  input->has_ended = assessment_has_ended (assessment);
  input->strikes_only_upgrades = strikes_only_upgrades (measurements);
  input->regression = measurements->comparison.regression;
  input->trend = measurements->trend.direction;
  input->fix = measurements->fix.state;
  input->fix_seems_to_work = fix_status_lacks_only_confirmation (&measurements->fix);
  input->fix_payload = assessment_fix_payload (assessment);
  if (input->bug != NULL)
    counts_take (input, assessment);
}

static gboolean
subject_load (Bot *bot, PolicyInput *input, GError **error)
{
  if (input->subject.bug != 0)
    {
      input->bug = store_bugs_get (bot->store, input->subject.bug, BUG_WITH_HISTORY, error);
      return input->bug != NULL;
    }
  input->cluster = store_cluster_get (bot->store, input->subject.cluster, bot->now, error);
  return input->cluster != NULL
         && cluster_is_wrapper (bot->store, input->cluster->id, &input->is_wrapper, error)
         && mirror_is_fresh (bot, &input->tracker_is_fresh, error);
}

static gboolean
rejudging_load (Bot *bot, PolicyInput *input, GError **error)
{
  RunId last = 0;
  return triage_rejudged_through (bot, &last, error)
         && (last == 0
             || store_subject_only_rejudged (bot->store, input->subject, last, &input->only_rejudged, error));
}

static gboolean
links_load (Deliberation *self, GError **error)
{
  PolicyInput *input = &self->input;
  LinkFilter filter = { .until = input->now, .limit = LINKS_EXAMINED };
  input->links = store_subject_links (self->bot->store, input->subject, &filter, error);
  if (input->links == NULL)
    return FALSE;
  if (input->links->len == 0)
    return TRUE;

  self->latest_run = store_run_get (self->bot->store, ((const Link *)input->links->pdata[0])->run, error);
  if (self->latest_run == NULL)
    return FALSE;
  input->last_seen = self->latest_run->finished;
  return TRUE;
}

Deliberation *
deliberation_open (Bot *bot, Assessor *assessor, Owners *owners, Subject subject, GError **error)
{
  g_autoptr (Deliberation) self = g_new (Deliberation, 1);
  *self = (Deliberation){
    bot,
    assessor,
    owners,
    .input = { bot->config, bot->now, .subject = subject,
               .rivals = g_array_new (FALSE, FALSE, sizeof (DuplicateCandidate)),
               .variants = g_array_new (FALSE, FALSE, sizeof (VariantRuns)),
               .near_misses = g_ptr_array_new_with_free_func ((GDestroyNotify)bug_free) },
    .other_releases = g_ptr_array_new_with_free_func ((GDestroyNotify)assessment_free),
    .rival_bugs = g_ptr_array_new_with_free_func ((GDestroyNotify)bug_free),
    .texts = g_string_chunk_new (256),
  };
  if (!subject_load (bot, &self->input, error) || !rejudging_load (bot, &self->input, error)
      || !links_load (self, error))
    return NULL;
  self->input.past = store_actions_list (bot->store, &(ActionFilter){ subject.bug, subject.cluster }, error);
  if (self->input.past == NULL)
    return NULL;
  self->assessment = assessor_assess (assessor, subject, NULL, error);
  if (self->assessment == NULL)
    return NULL;
  measurements_copy (&self->input, self->assessment);
  return g_steal_pointer (&self);
}

void
deliberation_free (Deliberation *self)
{
  g_clear_pointer (&self->input.bug, bug_free);
  g_clear_pointer (&self->input.cluster, cluster_free);
  g_clear_pointer (&self->input.links, g_ptr_array_unref);
  g_clear_pointer (&self->input.past, g_ptr_array_unref);
  g_array_unref (self->input.rivals);
  g_array_unref (self->input.variants);
  g_ptr_array_unref (self->input.near_misses);
  g_clear_pointer (&self->assessment, assessment_free);
  g_clear_pointer (&self->latest_run, run_free);
  g_clear_pointer (&self->owner_clues, owner_clues_free);
  g_ptr_array_unref (self->other_releases);
  g_ptr_array_unref (self->rival_bugs);
  json_object_put (self->statement);
  g_string_chunk_free (self->texts);
  g_free (self);
}

static gboolean
contender_count (Bot *bot, DuplicateCandidate *contender, GError **error)
{
  g_autoptr (GPtrArray) links = store_subject_links (bot->store, (Subject){ contender->bug->id },
                                                     &(LinkFilter){ .until = bot->now }, error);
  if (links == NULL)
    return FALSE;

  guint from_logs = 0;
  for (guint i = 0; i < links->len; i++)
    from_logs += ((const Link *)links->pdata[i])->test == NULL;
  contender->runs = (int)links->len;
  contender->names_cause = 2 * from_logs > links->len;
  return TRUE;
}

static gboolean
contenders_load (Deliberation *self, GError **error)
{
  PolicyInput *input = &self->input;
  input->own.bug = input->bug;
  g_autoptr (GArray) overlaps = store_subject_overlaps (self->bot->store, input->subject, input->now, error);
  if (overlaps == NULL || !contender_count (self->bot, &input->own, error))
    return FALSE;

  for (guint i = 0; i < overlaps->len; i++)
    {
      BugOverlap overlap = g_array_index (overlaps, BugOverlap, i);
      if (overlap.runs < duplicate_min_shared (input->own.runs))
        break;
      Bug *bug = store_bugs_get (self->bot->store, overlap.bug, BUG_FIELDS_ONLY, error);
      if (bug == NULL)
        return FALSE;
      g_ptr_array_add (self->rival_bugs, bug);

      DuplicateCandidate rival = { bug, .shared = overlap.runs };
      if (!contender_count (self->bot, &rival, error))
        return FALSE;
      g_array_append_val (input->rivals, rival);
    }
  return TRUE;
}

static void
variant_runs_add (Deliberation *self, const char *variant, const char *value, int runs)
{
  g_autofree char *joined = g_strjoin (" ", variant, value, NULL);
  VariantRuns entry = { g_string_chunk_insert_const (self->texts, joined), runs };
  for (guint i = 0; i < self->input.variants->len; i++)
    {
      VariantRuns *known = &g_array_index (self->input.variants, VariantRuns, i);
      if (g_str_equal (known->name, entry.name))
        {
          known->runs += runs;
          return;
        }
    }
  g_array_append_val (self->input.variants, entry);
}

static void
variants_count (Deliberation *self, const Tallies *tallies)
{
  g_autofree Count *counts = tallies_count_by_job (tallies, &(Selection){ tallies_span (tallies) });
  for (guint i = 0; i < tallies->jobs->len; i++)
    {
      const TallyJob *job = tallies_job (tallies, i);
      for (guint v = 0; job->variants[v] != NULL; v++)
        if (counts[i].matched > 0 && !g_str_equal (job->variants[v], VARIANT_JOB)
            && !g_str_equal (job->variants[v], VARIANT_FROM_RELEASE))
          variant_runs_add (self, job->variants[v], job->values[v], counts[i].matched);
    }
}

static gboolean
spread_load (Deliberation *self, GError **error)
{
  PolicyInput *input = &self->input;
  for (char **release = self->assessment->releases; *release != NULL; release++)
    {
      Assessment *assessment = self->assessment;
      if (!g_str_equal (*release, input->release))
        {
          assessment = assessor_assess (self->assessor, input->subject, *release, error);
          if (assessment == NULL)
            return FALSE;
          g_ptr_array_add (self->other_releases, assessment);
        }
      variants_count (self, assessment->tallies);
    }

  gint64 since = summary_due_since (input);
  if (since == 0)
    return TRUE;
  g_autoptr (GPtrArray) links =
      store_subject_links (self->bot->store, input->subject, &(LinkFilter){ since, input->now }, error);
  if (links == NULL)
    return FALSE;
  input->unreported_runs = (int)links->len;
  return TRUE;
}

static gboolean
owner_evidence_load (Deliberation *self, GError **error)
{
  self->owner_clues = owner_clues_load (self->bot, self->owners, self->assessment, self->input.links, error);
  if (self->owner_clues == NULL)
    return FALSE;
  self->input.owner_evidence = self->owner_clues->evidence;
  return TRUE;
}

static gboolean
statement_load (Deliberation *self, GError **error)
{
  self->statement = impact_facts (self->bot, self->assessment, error);
  self->input.statement_fingerprint = json_get_string (self->statement, "fingerprint");
  self->input.open_questions = (int)json_length (json_get (self->statement, "questions"));
  return self->statement != NULL;
}

static gboolean
near_misses_load (Deliberation *self, GError **error)
{
  Store *store = self->bot->store;
  g_autoptr (GArray) misses = store_cluster_near_misses (store, self->input.subject.cluster, error);
  for (guint i = 0; misses != NULL && i < misses->len; i++)
    {
      Bug *bug = store_bugs_get (store, g_array_index (misses, NearMiss, i).bug, BUG_FIELDS_ONLY, error);
      if (bug == NULL)
        return FALSE;
      g_ptr_array_add (self->input.near_misses, bug);
    }
  return misses != NULL;
}

gboolean
deliberation_load (Deliberation *self, InputParts parts, GError **error)
{
  static const struct
  {
    InputParts part;
    gboolean (*load) (Deliberation *self, GError **error);
  } loaders[] = {
    { INPUT_CONTENDERS, contenders_load },         { INPUT_SPREAD, spread_load },
    { INPUT_OWNER_EVIDENCE, owner_evidence_load }, { INPUT_STATEMENT, statement_load },
    { INPUT_NEAR_MISSES, near_misses_load },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (loaders); i++)
    if ((parts & loaders[i].part) && !loaders[i].load (self, error))
      return FALSE;
  return TRUE;
}
