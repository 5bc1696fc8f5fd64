/* All that the policies know about one bug or cluster, and the actions that they want for it. */
#pragma once

#include "bot/facts/assessment.h"
#include "bot/model/action.h"
#include "bot/model/cluster.h"
#include "bot/suspects/owners.h"

typedef struct
{
  Bot *bot;
  Assessor *assessor; /* borrowed, like the owners */
  Owners *owners;

  Subject subject;
  Bug *bug;         /* with its history; NULL for a cluster */
  Cluster *cluster; /* NULL for a bug */
  Assessment *assessment;
  GPtrArray *links; /* Link, of the latest runs, the latest first */
  gint64 last_seen; /* in any kind of run, or 0 */
  GPtrArray *past;  /* Action, whatever its state, oldest first */

  /* What the templates under actions/ see: assessment_to_json (), and
   * {summary, component, dashboard_url, evidence: link_to_json (), latest: run_to_json ()}. */
  json_object *view;
  GPtrArray *plan; /* Action */
} Dossier;

/* @subject's cluster id must outlive the result. */
Dossier *dossier_load (Bot *bot, Assessor *assessor, Owners *owners, Subject subject, GError **error);
void dossier_free (Dossier *dossier);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Dossier, dossier_free)

/* Adds an action to the plan, and lends it for its edits. Its words come from templates/actions/@topic, which
 * sees the view and @extra: the first line is the reason, and the rest is the text. Its key is made of
 * @topic, the subject and @occasion, so a topic comes up once for each occasion. @occasion and @extra may be
 * NULL. */
Action *dossier_plan (Dossier *dossier, ActionKind kind, const char *topic, const char *occasion,
                      json_object *extra, GError **error);

/* The latest action on @topic that is over: sent, refused, rejected or undone. NULL when there is none.
 * @occasion may be NULL for any. */
const Action *dossier_settled (const Dossier *dossier, const char *topic, const char *occasion);

/* When @action was sent, or else planned. */
gint64 action_time (const Action *action);

/* Names the occasion that follows @previous, which may be NULL. The caller frees it. */
char *occasion_after (const Action *previous);

/* The plan's action of @kind, or NULL. The second gives it only if it needs nobody's approval. */
const Action *dossier_plans (const Dossier *dossier, ActionKind kind);
const Action *dossier_sends (const Dossier *dossier, ActionKind kind);

/* Whether its latest run is recent enough to speak of it in the present tense. */
gboolean dossier_is_current (const Dossier *dossier);
