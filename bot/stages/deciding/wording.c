/* Putting decisions into words. Every template under actions/ sees assessment_to_json () and
 * {on_one_day, summary, component, dashboard_url, evidence: link_to_json () + {details}, latest: run_to_json
 * ()}, and what grounds_put () adds for its topic. */
#include "bot/facts/details.h"
#include "bot/facts/impact.h"
#include "bot/stages/deciding/deliberation.h"
#include "bot/util/glob.h"

#define MAX_RELEASES 4
#define MAX_JOBS 6

/* Some of a report's cases are the CI system's own steps. */
static void
test_put (json_object *view, const LogsConfig *logs, const char *test)
{
  json_put_string (view, "test", test);
  json_put_bool (view, "is_step",
                 test != NULL
                     && (glob_find (logs->steps, test) >= 0 || glob_find (logs->wrappers, test) >= 0));
}

/* The latest that rests on more than a test's name, if there is one. */
static const Link *
evidence_choose (GPtrArray *links, int *out_by_name)
{
  const Link *chosen = NULL;
  for (guint i = 0; i < links->len; i++)
    {
      const Link *link = links->pdata[i];
      *out_by_name += link->basis == BASIS_NAME;
      if (chosen == NULL && link->basis != BASIS_NAME)
        chosen = link;
    }
  return chosen ?: links->pdata[0];
}

static json_object *
evidence_to_json (Store *store, const PolicyInput *input, GError **error)
{
  int by_name = 0;
  const Link *latest = evidence_choose (input->links, &by_name);
  g_autoptr (json_object) evidence = link_to_json (latest);
  test_put (evidence, &input->config->logs, latest->test);
  json_put_nonzero (evidence, "runs_by_name", by_name);
  json_put_bool (evidence, "only_run", input->links->len == 1);
  /* A duplicate or clone that the quote came from may be restricted, so only the bug's own is pointed to. */
  gboolean own =
      latest->origin == LINK_TEXT && latest->quote != NULL && latest->quoted_in == input->subject.bug;
  json_put_bool (evidence, "in_summary", own && latest->comment < 0);
  json_put_bool (evidence, "in_description", own && latest->comment == 0);
  json_put_bool (evidence, "in_comment", own && latest->comment > 0);
  json_put_bool (evidence, "in_relative", !own && latest->origin == LINK_TEXT && input->bug != NULL);
  return details_put (store, evidence, latest->run, error) ? g_steal_pointer (&evidence) : NULL;
}

static json_object *
figures_to_json (const Deliberation *self, Assessment *assessment, GError **error)
{
  json_object *view = assessment_to_json (self->bot, assessment, error);
  if (view != NULL)
    json_put_bool (view, "on_one_day", assessment->first_seen / DAY == assessment->last_seen / DAY);
  return view;
}

static json_object *
subject_to_json (const Deliberation *self, GError **error)
{
  const PolicyInput *input = &self->input;
  g_autoptr (json_object) view = figures_to_json (self, self->assessment, error);
  if (view == NULL)
    return NULL;
  json_put_string (view, "summary", input->bug ? input->bug->summary : input->cluster->title);
  json_put_string (view, "component", input->bug ? input->bug->component : NULL);
  json_put_string (view, "dashboard_url", input->config->http.public_url);
  if (self->latest_run != NULL)
    {
      json_put (view, "latest", run_to_json (self->latest_run));
      json_object *evidence = evidence_to_json (self->bot->store, input, error);
      if (evidence == NULL)
        return NULL;
      json_put (view, "evidence", evidence);
    }
  return g_steal_pointer (&view);
}

static void
jobs_limit (json_object *release)
{
  json_object *jobs = json_get (release, "jobs");
  gsize more = MAX (json_length (jobs), MAX_JOBS) - MAX_JOBS;
  if (more > 0)
    json_object_array_del_idx (jobs, MAX_JOBS, more);
  json_put_int (release, "more_jobs", (gint64)more);
}

/* by_release: [assessment_to_json () + {on_one_day, more_jobs}], the most matches first. */
static gboolean
releases_put (json_object *view, const Deliberation *self, GError **error)
{
  json_object *by_release = json_put_array (view, "by_release");
  char **releases = self->assessment->releases;
  for (guint i = 0, others = 0; i < MAX_RELEASES && releases[i] != NULL; i++)
    {
      gboolean own = g_str_equal (releases[i], self->assessment->release);
      json_object *release =
          figures_to_json (self, own ? self->assessment : self->other_releases->pdata[others++], error);
      if (release == NULL)
        return FALSE;
      jobs_limit (release);
      json_append (by_release, release);
    }
  return TRUE;
}

static void
news_put (json_object *view, const PolicyInput *input, const SightingNews *news)
{
  json_put_strings (view, "new_variants", news->new_variants);
  json_put_bool (view, "rose", news->rose);
  json_put_bool (view, "fell", news->fell);
  json_put_time (view, "since", news->summary_since);
  json_put_int (view, "runs_since", input->unreported_runs);
}

static void
faults_put (json_object *view, const PolicyInput *input, const Decision *decision)
{
  json_object *faults = json_put_array (view, "faults");
  for (gsize i = 0; i < G_N_ELEMENTS (decision->faults); i++)
    {
      json_object *fault = json_append_object (faults);
      json_put_int (fault, "runs", decision->faults[i].runs);
      json_put_string (fault, "text", decision->faults[i].example->text);
      json_put_string (fault, "test", decision->faults[i].example->test);
    }
  json_put_int (view, "both", decision->runs_with_both);
  json_put_int (view, "examined", input->links->len);
}

/* fixes: [change_to_json ()], without those that were reverted everywhere. */
static void
fixes_put (json_object *view, const FixTrail *trail)
{
  json_object *fixes = json_put_array (view, "fixes");
  for (guint i = 0; i < trail->tracks->len; i++)
    {
      const Track *track = trail->tracks->pdata[i];
      if (track->stands || track->reverted_by == NULL)
        json_append (fixes, change_to_json (track->change));
    }
}

static void
original_put (json_object *view, const DuplicateCandidate *own, const DuplicateCandidate *original)
{
  json_put_int (view, "runs", own->runs);
  json_put_int (view, "shared", original->shared);
  json_put_bool (view, "by_cause", original->names_cause && !own->names_cause);
  json_put_int (view, "original", original->bug->id);
  json_put_int (view, "original_runs", original->runs);
}

static void
filing_put (json_object *view, const PolicyInput *input, const Action *action)
{
  json_put_string (view, "component", action->edit.component);
  json_put_string (view, "sample", input->cluster->sample);
  test_put (view, &input->config->logs, input->cluster->test);
  jobs_limit (view);
  json_put_int (view, "runs", input->cluster->runs);
  json_object *named = json_put_array (view, "near_misses");
  for (guint i = 0; i < input->near_misses->len; i++)
    {
      const Bug *bug = input->near_misses->pdata[i];
      if (!bug_ids_contain (action->mentions, bug->id))
        continue;
      json_object *miss = json_append_object (named);
      json_put_int (miss, "bug", bug->id);
      json_put_string (miss, "summary", bug->summary);
    }
}

static gboolean
statement_put (json_object *view, const Deliberation *self, const Decision *decision, GError **error)
{
  g_autofree char *statement = impact_render (self->bot, self->statement, error);
  json_merge (view, self->statement);
  json_put_string (view, "statement", statement);
  json_put_bool (view, "revised", decision->is_revision);
  return statement != NULL;
}

static gboolean
grounds_put (json_object *view, const Deliberation *self, const Decision *decision, GError **error)
{
  const PolicyInput *input = &self->input;
  const BugEdit *edit = &decision->action->edit;
  switch (decision->topic)
    {
    case TOPIC_SIGHTING:
    case TOPIC_UPDATE:
      news_put (view, input, &decision->news);
      json_put_bool (view, "evidence_given", decision->evidence_given);
      return releases_put (view, self, error);
    case TOPIC_IMPACT:
      return statement_put (view, self, decision, error);
    case TOPIC_NEEDINFO:
      json_merge (view, self->statement);
      break;
    case TOPIC_TWO_FAULTS:
      faults_put (view, input, decision);
      break;
    case TOPIC_QUIET:
      count_put (json_put_object (view, "before"), input->until_last_seen);
      count_put (json_put_object (view, "since"), input->since_last_seen);
      break;
    case TOPIC_RECURRENCE:
      count_put (json_put_object (view, "since_closed"), input->after_closing);
      json_put_time (view, "closed", input->bug->state_since);
      break;
    case TOPIC_DUPLICATE:
      original_put (view, &input->own, &decision->original);
      break;
    case TOPIC_FILE:
      filing_put (view, input, decision->action);
      owner_clues_put (view, self->owner_clues, &decision->ownership);
      break;
    case TOPIC_REASSIGN:
    case TOPIC_OWNER:
      owner_clues_put (view, self->owner_clues, &decision->ownership);
      break;
    case TOPIC_BLOCKER:
    case TOPIC_KEYWORDS:
    case TOPIC_KEYWORDS_OUTDATED:
    case TOPIC_BLOCKER_CLOSED:
      json_put_strings (view, "keywords", edit->add_keywords ?: edit->remove_keywords);
      json_put_time (view, "closed", input->bug->state_since);
      break;
    case TOPIC_VERIFIED:
    case TOPIC_NOT_FIXED:
    case TOPIC_REOPEN:
      fixes_put (view, self->assessment->trail);
      break;
    }
  return TRUE;
}

static gboolean
decision_word (const Deliberation *self, json_object *subject, Decision *decision, GError **error)
{
  g_autoptr (json_object) view = json_object_new_object ();
  json_merge (view, subject);
  if (!grounds_put (view, self, decision, error))
    return FALSE;
  g_autofree char *name = g_strconcat ("actions/", topic_name (decision->topic), NULL);
  g_autofree char *words = templates_render (self->bot->templates, name, view, escape_line, error);
  if (words == NULL)
    return FALSE;

  gsize first_line = strcspn (words, "\r\n");
  decision->action->reason = g_strndup (words, first_line);
  decision->action->text = g_strstrip (g_strdup (words + first_line));
  return TRUE;
}

GPtrArray *
deliberation_word (const Deliberation *self, Plan *plan, GError **error)
{
  g_autoptr (GPtrArray) actions = g_ptr_array_new_with_free_func ((GDestroyNotify)action_free);
  if (plan->decisions->len == 0)
    return g_steal_pointer (&actions);

  g_autoptr (json_object) subject = subject_to_json (self, error);
  if (subject == NULL)
    return NULL;
  for (guint i = 0; i < plan->decisions->len; i++)
    {
      Decision *decision = plan->decisions->pdata[i];
      if (!decision_word (self, subject, decision, error))
        return NULL;
      g_ptr_array_add (actions, g_steal_pointer (&decision->action));
    }
  return g_steal_pointer (&actions);
}
