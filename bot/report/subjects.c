/* The week's bugs and clusters: what they cost, which began, and which were fixed. */
#include "bot/facts/impact.h"
#include "bot/match/clusters/company.h"
#include "bot/ports/store_bugs.h"
#include "bot/ports/store_links.h"
#include "bot/ports/store_report.h"
#include "bot/ports/tracker.h"
#include "bot/report/draft.h"
#include "bot/report/rates.h"

#define ROWS_LISTED 10
/* One run may be a stray match. */
#define MIN_RUNS 2
/* Measuring takes time, so only the costliest are asked whether they began in this week. */
#define SUBJECTS_MEASURED 40
#define BREAKS_EXPLAINED 5

/* What is measured at the week's end, and at its start. */
typedef struct
{
  const ReportDraft *draft;
  Bot *at_end;
  Assessor *after, *before;
} Review;

gboolean
report_subject_name (Bot *bot, json_object *row, GError **error)
{
  if (json_get_int (row, "bug") == 0)
    {
      g_autoptr (Cluster) cluster =
          store_cluster_get (bot->store, json_get_string (row, "cluster"), bot->now, error);
      json_put (row, "bug", NULL);
      json_put_string (row, "summary", cluster != NULL ? cluster->title : NULL);
      return cluster != NULL;
    }

  g_autoptr (Bug) bug = store_bugs_get (bot->store, json_get_int (row, "bug"), BUG_FIELDS_ONLY, error);
  if (bug == NULL)
    return FALSE;
  g_autofree char *url = tracker_bug_url (bot->config, bug->id);
  json_put_string (row, "summary", bug->summary);
  json_put_string (row, "component", bug->component);
  json_put_string (row, "status", bug->status);
  json_put_string (row, "url", url);
  return TRUE;
}

static void
list_add (const ReportDraft *draft, const char *list, json_object *row)
{
  json_append (json_get (draft->facts, list), json_object_get (row));
}

static gboolean
was_closed_as_fixed (const ReportDraft *draft, BugId id, gboolean *out_closed, GError **error)
{
  g_autoptr (Bug) bug = store_bugs_get (draft->bot->store, id, BUG_FIELDS_ONLY, error);
  *out_closed = bug != NULL && bug->state == BUG_FIXED && bug->state_since >= draft->week.start
                && bug->state_since < draft->end;
  return bug != NULL;
}

/* FIX_STATE_NONE for a fix that failed once the failures have stopped. */
static gboolean
fix_state_read (Assessor *assessor, BugId bug, FixState *out_state, GError **error)
{
  g_autoptr (Assessment) assessment = assessor_assess (assessor, (Subject){ bug }, NULL, error);
  if (assessment == NULL)
    return FALSE;
  *out_state = assessment->measurements.fix.state;
  if (*out_state == FIX_STATE_NOT_FIXED && assessment_has_ended (assessment))
    *out_state = FIX_STATE_NONE;
  return TRUE;
}

/* Fixed is a bug that CI verified in this week, or that was closed as fixed in it. */
static gboolean
fix_review (const Review *review, json_object *row, GError **error)
{
  BugId bug = json_get_int (row, "bug");
  FixState after = FIX_STATE_NONE, before = FIX_STATE_NONE;
  gboolean closed = FALSE;
  if (!was_closed_as_fixed (review->draft, bug, &closed, error))
    return FALSE;
  if (!fix_state_read (review->after, bug, &after, error))
    return FALSE;
  if (after == FIX_STATE_FIXED && !fix_state_read (review->before, bug, &before, error))
    return FALSE;

  gboolean still_fails = after == FIX_STATE_NOT_FIXED && json_get_int (row, "runs") > 0;
  json_put_bool (row, "verified", after == FIX_STATE_FIXED);
  json_put_bool (row, "still_fails", still_fails);
  if (still_fails)
    list_add (review->draft, "failed_fixes", row);
  if (closed || (after == FIX_STATE_FIXED && before != FIX_STATE_FIXED))
    list_add (review->draft, "fixed", row);
  return TRUE;
}

static gboolean
rows_have_bug (json_object *rows, BugId bug)
{
  JSON_FOREACH (row, rows)
    if (json_get_int (row, "bug") == bug)
      return TRUE;
  return FALSE;
}

/* Those that were closed as fixed and have no run in these two weeks. */
static gboolean
other_fixed_add (const ReportDraft *draft, json_object *with_runs, GError **error)
{
  g_autoptr (json_object) rows =
      store_report_closed_bugs (draft->bot->store, draft->week.start, draft->end, error);
  JSON_FOREACH (row, rows)
    {
      BugId bug = json_get_int (row, "bug");
      gboolean closed = FALSE;
      if (rows_have_bug (with_runs, bug) || !bot_may_show_bug (draft->bot, bug))
        continue;
      if (!was_closed_as_fixed (draft, bug, &closed, error) || !report_subject_name (draft->bot, row, error))
        return FALSE;
      if (closed)
        list_add (draft, "fixed", row);
    }
  return rows != NULL;
}

static double
worsening_p (const ReportDraft *draft, json_object *row)
{
  json_object *total = json_get (draft->facts, "total");
  Count now = { json_get_int (total, "runs"), json_get_int (row, "runs") };
  Count before = { json_get_int (json_get (total, "previous"), "runs"), json_get_int (row, "previous_runs") };
  return fisher_p (now, before);
}

/* Adds the bugs with runs in this week to @costly. */
static gboolean
bugs_review (const Review *review, json_object *costly, GError **error)
{
  const ReportDraft *draft = review->draft;
  g_autoptr (json_object) rows = store_report_subjects (
      draft->bot->store, SUBJECTS_BUGS, draft->previous_start, draft->week.start, draft->end, error);
  if (rows == NULL)
    return FALSE;
  g_autoptr (GArray) p_values = g_array_new (FALSE, FALSE, sizeof (double));
  JSON_FOREACH (row, rows)
    g_array_append_vals (p_values, &(double){ worsening_p (draft, row) }, 1);
  double threshold = significance_threshold (p_values);

  JSON_FOREACH (row, rows)
    {
      if (!bot_may_show_bug (draft->bot, json_get_int (row, "bug")))
        continue;
      if (!report_subject_name (draft->bot, row, error) || !fix_review (review, row, error))
        return FALSE;

      gboolean is_new = !json_get_bool (row, "earlier");
      gboolean is_worse = !is_new && worsening_p (draft, row) <= threshold;
      json_put_bool (row, "is_worse", is_worse);
      if (is_new || is_worse)
        list_add (draft, is_new ? "new" : "worse", row);
      if (json_get_int (row, "runs") > 0)
        json_append (costly, json_object_get (row));
    }
  return other_fixed_add (draft, rows, error);
}

static json_object *
owner_find (json_object *owners, const char *component)
{
  JSON_FOREACH (owner, owners)
    if (g_str_equal (json_get_string (owner, "component"), component))
      return owner;
  json_object *owner = json_append_object (owners);
  json_put_string (owner, "component", component);
  json_put_array (owner, "bugs");
  return owner;
}

static void
costliest_bugs_put (const ReportDraft *draft, json_object *bugs)
{
  json_object *owners = json_put_array (draft->facts, "owners");
  gsize shown = 0;
  for (gsize i = 0; i < MIN (json_length (bugs), ROWS_LISTED); i++)
    {
      json_object *row = json_at (bugs, i);
      list_add (draft, "bugs", row);
      if (json_get_int (row, "runs") < MIN_RUNS)
        continue;
      json_object *owner = owner_find (owners, json_get_string (row, "component"));
      json_put_int (owner, "runs", json_get_int (owner, "runs") + json_get_int (row, "runs"));
      json_append (json_get (owner, "bugs"), json_object_get (row));
      shown++;
    }
  sort_by_most_runs (owners);
  json_put_int (draft->facts, "minor_bugs", (gint64)(json_length (bugs) - shown));
}

/* Adds the largest to @costly. A wrapper costs runs too, but needs no bug. */
static gboolean
clusters_review (const ReportDraft *draft, json_object *costly, GError **error)
{
  Store *store = draft->bot->store;
  g_autoptr (json_object) rows = store_report_subjects (store, SUBJECTS_CLUSTERS, draft->previous_start,
                                                        draft->week.start, draft->end, error);
  for (gsize i = 0; i < MIN (json_length (rows), ROWS_LISTED); i++)
    {
      json_object *counts = json_at (rows, i);
      if (json_get_int (counts, "runs") == 0)
        break;
      g_autoptr (Cluster) cluster =
          store_cluster_get (store, json_get_string (counts, "cluster"), draft->end - 1, error);
      gboolean is_wrapper = FALSE;
      if (cluster == NULL || !cluster_is_wrapper (store, cluster->id, &is_wrapper, error))
        return FALSE;
      json_object *row = cluster_to_json (cluster);
      json_merge (row, counts);
      json_put_string (row, "summary", cluster->title);
      json_append (costly, row);
      if (!is_wrapper)
        list_add (draft, "clusters", row);
    }
  return rows != NULL;
}

static gboolean
began_this_week (const ReportDraft *draft, json_object *row, const Assessment *assessment)
{
  const Onset *onset = &assessment->measurements.onset;
  if (onset->found && tallies_step (assessment->tallies, onset->likeliest)->time >= draft->week.start)
    return TRUE;
  /* In regbot's first week everything is new to it. */
  json_object *week_before = json_get (json_get (draft->facts, "total"), "previous");
  return !json_get_bool (row, "earlier") && json_get_int (week_before, "runs") >= ENOUGH_RUNS;
}

static gboolean
break_explain (const Review *review, json_object *row, const Assessment *assessment, GError **error)
{
  g_autoptr (json_object) impact = impact_facts (review->at_end, assessment, error);
  json_put (row, "onset", json_object_get (json_get (impact, "onset")));
  json_put (row, "ended", json_object_get (json_get (impact, "ended")));
  json_put (row, "suspect", json_object_get (json_at (json_get (impact, "suspects"), 0)));
  return impact != NULL;
}

static gboolean
breaks_find (const Review *review, json_object *costly, GError **error)
{
  json_object *broke = json_get (review->draft->facts, "broke");
  for (gsize i = 0; i < MIN (json_length (costly), SUBJECTS_MEASURED); i++)
    {
      json_object *row = json_at (costly, i);
      if (json_get_int (row, "runs") < MIN_RUNS)
        break;
      Subject subject = { json_get_int (row, "bug"), json_get_string (row, "cluster") };
      g_autoptr (Assessment) assessment = assessor_assess (review->after, subject, NULL, error);
      if (assessment == NULL)
        return FALSE;
      if (!began_this_week (review->draft, row, assessment))
        continue;
      if (json_length (broke) < BREAKS_EXPLAINED && !break_explain (review, row, assessment, error))
        return FALSE;
      json_append (broke, json_object_get (row));
    }
  return TRUE;
}

gboolean
report_subjects_put (const ReportDraft *draft, GError **error)
{
  static const char *const lists[] = { "bugs", "new", "worse", "fixed", "failed_fixes", "clusters", "broke" };
  for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
    json_put_array (draft->facts, lists[i]);

  Bot at_end = *draft->bot, at_start = *draft->bot;
  at_end.now = draft->end - 1;
  at_start.now = draft->week.start - 1;
  g_autoptr (Assessor) after = assessor_new (&at_end);
  g_autoptr (Assessor) before = assessor_new (&at_start);
  Review review = { draft, &at_end, after, before };

  g_autoptr (json_object) costly = json_object_new_array ();
  if (!bugs_review (&review, costly, error))
    return FALSE;
  costliest_bugs_put (draft, costly);
  if (!clusters_review (draft, costly, error))
    return FALSE;
  sort_by_most_runs (costly);
  json_put (draft->facts, "costliest", json_object_get (json_at (costly, 0)));
  return breaks_find (&review, costly, error);
}
