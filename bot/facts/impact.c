#include "bot/facts/impact.h"

#include "bot/facts/effects.h"
#include "bot/facts/subject_facts.h"
#include "bot/facts/suspects.h"
#include "bot/impact/exposure.h"
#include "bot/impact/recommendation.h"
#include "bot/impact/workarounds.h"
#include "bot/ports/store_bugs.h"
#include "bot/ports/store_measures.h"
#include "bot/util/text.h"

#define SUSPECTS_SHOWN 3

/* A change that little points at is not named in a comment, unless it is the only one between a green and a
 * red run. */
#define MIN_SUSPECT_SCORE 0.2

gboolean
impact_read_regression (const char *answer, Regression *out_regression)
{
  for (Regression regression = REGRESSION_UNKNOWN; regression <= REGRESSION_NO; regression++)
    {
      gsize length = strlen (regression_name (regression));
      if (g_ascii_strncasecmp (answer, regression_name (regression), length) == 0
          && !g_ascii_isalnum (answer[length]))
        {
          *out_regression = regression;
          return TRUE;
        }
    }
  return FALSE;
}

/* What people wrote: answers, and workarounds in the bug. */
static gboolean
put_people (json_object *facts, Bot *bot, BugId id, GError **error)
{
  json_put_object (facts, "answers");
  json_put_array (facts, "workarounds");
  if (id == 0)
    return TRUE;

  g_autoptr (Bug) bug = store_bugs_get (bot->store, id, BUG_WITH_COMMENTS, error);
  json_object *answers = bug != NULL ? store_answers (bot->store, id, error) : NULL;
  if (answers == NULL)
    return FALSE;
  g_autoptr (GRegex) pattern = impact_pattern_compile (bot->config->impact.workaround_pattern, NULL);
  json_put (facts, "answers", answers);
  g_autoptr (GArray) workarounds = workarounds_find (bug, pattern);
  for (guint i = 0; i < workarounds->len; i++)
    {
      const Workaround *workaround = &g_array_index (workarounds, Workaround, i);
      json_object *entry = json_append_object (json_get (facts, "workarounds"));
      json_put_string (entry, "text", workaround->text);
      json_put_int (entry, "comment", workaround->comment);
    }
  return TRUE;
}

gboolean
impact_put_suspects (json_object *facts, Bot *bot, const Assessment *assessment, GError **error)
{
  g_autoptr (json_object) found = NULL;
  if (assessment->measurements.onset.found && !assessment->onset.by_day)
    {
      SuspectRange range = { assessment->onset.earliest, assessment->onset.latest,
                             assessment->onset.last_good };
      found = suspects_of_subject (bot, assessment->subject, range, &assessment->measurements.scope, error);
      if (found == NULL)
        return FALSE;
    }

  json_object *all = json_get (found, "suspects"), *shown = json_put_array (facts, "suspects");
  gboolean only_one_could = assessment->measurements.is_streak && json_length (all) == 1
                            && json_length (json_get (found, "gaps")) == 0;
  JSON_FOREACH (suspect, all)
    {
      gboolean has_evidence = json_get_real (suspect, "score") >= MIN_SUSPECT_SCORE
                              && json_length (json_get (suspect, "reasons")) > 0;
      if (json_length (shown) < SUSPECTS_SHOWN && (has_evidence || only_one_could))
        json_append (shown, json_object_get (suspect));
    }
  json_put_int (facts, "suspect_count", (gint64)json_length (all));
  json_put_int (facts, "suspect_gaps", (gint64)json_length (json_get (found, "gaps")));
  return TRUE;
}

static void
put_updates (json_object *facts, const Updates *updates)
{
  json_object *entry = json_put_object (facts, "updates");
  count_put (json_put_object (entry, "installs"), updates->installs);
  count_put (json_put_object (entry, "upgrades"), updates->upgrades);
  count_put (json_put_object (entry, "other_upgrades"), updates->other_upgrades);
  json_put_strings (entry, "from_releases", updates->from_releases);
  json_object *paths = json_put_array (entry, "paths");
  for (guint i = 0; i < updates->paths->len; i++)
    {
      const UpdatePath *path = &g_array_index (updates->paths, UpdatePath, i);
      json_object *shown = count_put (json_append_object (paths), path->count);
      json_put_string (shown, "from", path->from);
      json_put_bool (shown, "exact", path->exact);
      json_put_bool (shown, "too_few", path->too_few);
    }
}

static json_object *
fleet_to_json (const ImpactConfig *config, const Measurements *measurements)
{
  double share = exposure_fleet_share (config, &measurements->scope);
  if (share < 0 || measurements->rate.matched == 0)
    return NULL;

  json_object *fleet = json_object_new_object ();
  json_object *weighted = json_put_array (fleet, "variants");
  json_object *unweighted = json_put_array (fleet, "unweighted");
  for (guint i = 0; i < measurements->scope.length; i++)
    {
      const ScopeTerm *term = &measurements->scope.terms[i];
      json_append_string (exposure_term_share (config, term) < 0 ? unweighted : weighted, term->variant);
    }
  Interval interval = wilson_interval (measurements->rate);
  json_put_real (fleet, "share", share);
  json_put_real (fleet, "rate", share * count_rate (measurements->rate));
  json_put_real (fleet, "low", share * interval.low);
  json_put_real (fleet, "high", share * interval.high);
  return fleet;
}

static void
put_recommendation (json_object *facts, const ImpactConfig *config, const Assessment *assessment)
{
  const char *answer = json_get_string (json_get (json_get (facts, "answers"), "regression"), "text");
  Regression regression = assessment->measurements.comparison.regression;
  if (answer != NULL && impact_read_regression (answer, &regression))
    json_put_string (facts, "regression", regression_name (regression));

  g_auto (Risk) risk = risk_measure (config, assessment->tallies, &assessment->measurements);
  Recommendation recommendation = recommendation_make (config, &risk, regression);
  json_object *entry = json_put_object (facts, "recommendation");
  json_put_string (entry, "verdict", recommendation.verdict);
  json_put_string (entry, "reason", recommendation.reason);
  json_put_real (entry, "threshold", config->declare_rate);
  json_put_int (entry, "min_runs", config->min_runs);
  count_put (json_put_object (entry, "judged"), risk.rate);
  json_put_bool (entry, "omits_installs", risk.omits_installs);
  json_put_int (entry, "spared_upgrades", risk.spared_upgrades.runs);
  json_object *kinds = json_put_array (entry, "unsettled");
  for (guint i = 0; i < risk.unsettled->len; i++)
    {
      const ClusterKind *kind = &g_array_index (risk.unsettled, ClusterKind, i);
      json_put_strings (count_put (json_append_object (kinds), kind->count), "jobs",
                        (GStrv)kind->jobs->pdata);
    }
}

static gboolean
is_open_question (json_object *facts, const char *question)
{
  json_object *answers = json_get (facts, "answers");
  if (g_str_equal (question, "who") && json_get (answers, "clusters") != NULL)
    return FALSE;
  if (g_str_equal (question, "regression") && !g_str_equal (json_get_string (facts, "regression"), "unknown"))
    return FALSE;
  return json_get (answers, question) == NULL;
}

static gboolean
put_questions (json_object *facts, Bot *bot, GError **error)
{
  static const char *const asked[] = { "who", "impact", "remediation", "regression" };
  json_object *questions = json_put_array (facts, "questions");
  for (guint i = 0; i < G_N_ELEMENTS (asked); i++)
    {
      if (!is_open_question (facts, asked[i]))
        continue;
      g_autoptr (json_object) view = json_object_new_object ();
      json_merge (view, facts);
      json_put_string (view, "question", asked[i]);
      g_autofree char *text = templates_render (bot->templates, "impact/question", view, escape_line, error);
      if (text == NULL)
        return FALSE;
      json_object *question = json_append_object (questions);
      json_put_string (question, "question", asked[i]);
      json_put_string (question, "text", g_strstrip (text));
    }
  return TRUE;
}

/* Counts and the exact onset move with every run, so they stay out. */
static void
put_fingerprint (json_object *facts)
{
  json_object *fix = json_get (facts, "fix"), *effects = json_get (facts, "effects");
  json_object *suspect = json_at (json_get (facts, "suspects"), 0), *answers = json_get (facts, "answers");
  g_autoptr (GPtrArray) parts = g_ptr_array_new_with_free_func (g_free);
  json_object_object_foreach (json_get (facts, "scope"), variant, values)
    g_ptr_array_add (parts, g_strdup_printf ("scope %s %s", variant, json_format (values)));
  json_object_object_foreach (answers, question, answer)
    g_ptr_array_add (parts, g_strdup_printf ("answer %s %s", question, json_get_string (answer, "text")));
  g_ptr_array_add (parts,
                   g_strdup_printf ("%s %s %s hung=%d fixed=%d", json_get_string (facts, "release"),
                                    json_get_string (facts, "regression"),
                                    json_get_string (json_get (facts, "recommendation"), "verdict"),
                                    2 * json_get_int (effects, "hung") > json_get_int (effects, "upgrades"),
                                    g_str_equal (json_get_string (fix, "state"), "fixed")));
  if (json_get_bool (suspect, "confident"))
    g_ptr_array_add (parts, g_strdup_printf ("suspect %s", json_format (json_get (suspect, "title"))));

  g_ptr_array_sort (parts, text_compare_items);
  g_ptr_array_add (parts, NULL);
  g_autofree char *joined = g_strjoinv ("\n", (GStrv)parts->pdata);
  g_autofree char *digest = g_compute_checksum_for_string (G_CHECKSUM_SHA256, joined, -1);
  json_put_string (facts, "fingerprint", digest);
}

json_object *
impact_facts (Bot *bot, const Assessment *assessment, GError **error)
{
  static const char *const forms[] = { IMPACT_FORM_NAMES };
  const ImpactConfig *config = &bot->config->impact;
  const Measurements *measurements = &assessment->measurements;
  g_autoptr (json_object) facts = subject_facts (bot, assessment, error);
  json_object *effects = facts != NULL ? effects_measure (bot, assessment, error) : NULL;
  if (effects == NULL)
    return NULL;

  json_put (facts, "effects", effects);
  json_put_string (facts, "form", forms[config->form]);
  g_auto (Updates) updates = exposure_updates (assessment->tallies, measurements, assessment->release);
  put_updates (facts, &updates);
  json_put (facts, "fleet", fleet_to_json (config, measurements));
  if (!put_people (facts, bot, assessment->subject.bug, error)
      || !impact_put_suspects (facts, bot, assessment, error))
    return NULL;

  put_recommendation (facts, config, assessment);
  put_fingerprint (facts);
  return put_questions (facts, bot, error) ? g_steal_pointer (&facts) : NULL;
}

char *
impact_render (Bot *bot, json_object *facts, GError **error)
{
  return templates_render (bot->templates, "impact/statement", facts, escape_line, error);
}
