#include "bot/stages/deciding/agenda.h"

#include "bot/collect/bugs.h"
#include "bot/decide/blocker_stage.h"
#include "bot/ports/store_actions.h"
#include "bot/ports/store_audit.h"
#include "bot/ports/store_links.h"
#include "bot/ports/store_measures.h"
#include "bot/ports/store_payloads.h"
#include "bot/util/clock.h"

#define TURNS_PER_PASS 200

typedef enum
{
  DUE_IN_TURN = 1,
  DUE_NOW,
} Due;

/* What a replay has looked at, a real pass has not. */
static const char *
position_key (const Bot *bot)
{
  return bot->is_replay ? "decide.replay_position" : "decide.position";
}

/* Everything that a conclusion can depend on. */
static json_object *
inputs_read (Bot *bot, gboolean awaits_sources, GError **error)
{
  gint64 links = 0, bugs = 0, measures = 0, payloads = 0;
  gboolean fresh = FALSE;
  g_autoptr (json_object) audit = store_audit_list (bot->store, 0, 0, 1, error);
  if (audit == NULL || !store_links_revision (bot->store, &links, error)
      || !store_bugs_revision (bot->store, &bugs, error)
      || !store_measure_revision (bot->store, &measures, error)
      || !store_payloads_revision (bot->store, &payloads, error) || !mirror_is_fresh (bot, &fresh, error))
    return NULL;

  json_object *inputs = json_object_new_object ();
  json_put_int (inputs, "links", links);
  json_put_int (inputs, "bugs", bugs);
  json_put_int (inputs, "measures", measures);
  json_put_int (inputs, "payloads", payloads);
  json_put_bool (inputs, "awaits_sources", awaits_sources);
  json_put_bool (inputs, "fresh", fresh);
  json_put (inputs, "audit", g_steal_pointer (&audit));
  json_put_int (inputs, "day", bot->now / DAY);
  json_put_string (inputs, "config", bot->config->digest);
  return inputs;
}

static int
subject_compare (gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer data)
{
  const Subject *first = a, *second = b;
  return first->bug != second->bug ? (first->bug < second->bug ? -1 : 1)
                                   : g_strcmp0 (first->cluster, second->cluster);
}

static void
subject_add (Agenda *agenda, GTree *all, Subject subject, Due due)
{
  subject.cluster = subject.bug == 0 ? g_string_chunk_insert_const (agenda->names, subject.cluster) : NULL;
  if (GPOINTER_TO_UINT (g_tree_lookup (all, &subject)) < due)
    g_tree_replace (all, g_memdup2 (&subject, sizeof subject), GUINT_TO_POINTER (due));
}

static gboolean
matched_add (Bot *bot, Agenda *agenda, GTree *all, gint64 revision, Due due, GError **error)
{
  g_autoptr (GPtrArray) tallies = store_subjects_changed (bot->store, revision, error);
  for (guint i = 0; tallies != NULL && i < tallies->len; i++)
    {
      const SubjectTally *tally = tallies->pdata[i];
      if (tally->runs >= (tally->subject.bug != 0 ? 1 : MAX (bot->config->policy.file_runs, 1)))
        subject_add (agenda, all, tally->subject, due);
    }
  return tallies != NULL;
}

static gboolean
blockers_add (Bot *bot, Agenda *agenda, GTree *all, gint64 revision, GError **error)
{
  for (BlockerStage stage = STAGE_SUSPECTED; stage <= STAGE_BLOCKED; stage++)
    {
      BugFilter filter = { .keyword = blocker_stage_keyword (stage, &bot->config->tracker.keywords) };
      g_autoptr (GPtrArray) bugs = store_bugs_list (bot->store, &filter, BUG_FIELDS_ONLY, error);
      if (bugs == NULL)
        return FALSE;
      for (guint i = 0; i < bugs->len; i++)
        {
          const Bug *bug = bugs->pdata[i];
          subject_add (agenda, all, (Subject){ bug->id }, bug->revision > revision ? DUE_NOW : DUE_IN_TURN);
        }
    }
  return TRUE;
}

/* What is about to be sent must still hold. The rest of what waits, which can be much, takes turns. */
static gboolean
waiting_add (Bot *bot, Agenda *agenda, GTree *all, GError **error)
{
  g_autoptr (GPtrArray) actions =
      store_actions_list (bot->store, &(ActionFilter){ .states = ACTIONS_WAITING }, error);
  for (guint i = 0; actions != NULL && i < actions->len; i++)
    {
      const Action *action = actions->pdata[i];
      gboolean imminent =
          bot_is_live (bot)
          && (action->state == ACTION_APPROVED || (action->state == ACTION_PLANNED && !action->from_dry_run));
      if (action->bug != 0 || action->cluster != NULL)
        subject_add (agenda, all, (Subject){ action->bug, action->cluster },
                     imminent ? DUE_NOW : DUE_IN_TURN);
    }
  return actions != NULL;
}

static gboolean
changed_bugs_hasten (Bot *bot, Agenda *agenda, GTree *all, gint64 revision, GError **error)
{
  if (revision == 0)
    return TRUE;
  g_autoptr (GPtrArray) bugs =
      store_bugs_list (bot->store, &(BugFilter){ .after_revision = revision }, BUG_FIELDS_ONLY, error);
  for (guint i = 0; bugs != NULL && i < bugs->len; i++)
    {
      Subject subject = { ((const Bug *)bugs->pdata[i])->id };
      if (g_tree_lookup (all, &subject) != NULL)
        subject_add (agenda, all, subject, DUE_NOW);
    }
  return bugs != NULL;
}

/* Takes all that are due now, and the next @owed of the others from @turn on, up to the bound. */
static void
subjects_take (Agenda *agenda, GTree *all, gint64 turn, gint64 owed)
{
  gint64 count = g_tree_nnodes (all), index = 0;
  gint64 turns = MIN (MIN (owed, count), TURNS_PER_PASS);
  for (GTreeNode *node = g_tree_node_first (all); node != NULL; node = g_tree_node_next (node), index++)
    if (GPOINTER_TO_UINT (g_tree_node_value (node)) == DUE_NOW
        || (index + count - turn % count) % count < turns)
      g_array_append_vals (agenda->subjects, g_tree_node_key (node), 1);
  json_put_int (agenda->position, "turn", count > 0 ? (turn + turns) % count : 0);
  json_put_int (agenda->position, "owed", agenda->subjects->len == count ? 0 : MIN (owed, count) - turns);
}

Agenda *
agenda_load (Bot *bot, gboolean awaits_sources, GError **error)
{
  g_autofree char *stored = NULL;
  if (!store_value_get (bot->store, position_key (bot), &stored, error))
    return NULL;
  g_autoptr (json_object) before = stored ? json_parse (stored, -1, NULL) : NULL;
  json_object *inputs = inputs_read (bot, awaits_sources, error);
  if (inputs == NULL)
    return NULL;

  g_autoptr (Agenda) agenda = g_new (Agenda, 1);
  *agenda = (Agenda){ g_array_new (FALSE, FALSE, sizeof (Subject)), json_object_new_object (),
                      g_string_chunk_new (256) };
  json_put (agenda->position, "inputs", inputs);
  json_object *earlier = json_get (before, "inputs");
  gint64 owed = json_object_equal (inputs, earlier) ? json_get_int (before, "owed") : G_MAXINT;
  if (owed == 0)
    {
      g_clear_pointer (&agenda->position, json_object_put);
      return g_steal_pointer (&agenda);
    }

  g_autoptr (GTree) all = g_tree_new_full (subject_compare, NULL, g_free, NULL);
  if (!matched_add (bot, agenda, all, 0, DUE_IN_TURN, error)
      || !matched_add (bot, agenda, all, json_get_int (earlier, "links"), DUE_NOW, error)
      || !blockers_add (bot, agenda, all, json_get_int (earlier, "bugs"), error)
      || !waiting_add (bot, agenda, all, error)
      || !changed_bugs_hasten (bot, agenda, all, json_get_int (earlier, "bugs"), error))
    return NULL;
  subjects_take (agenda, all, json_get_int (before, "turn"), owed);
  return g_steal_pointer (&agenda);
}

gboolean
agenda_finish (Bot *bot, const Agenda *agenda, GError **error)
{
  return agenda->position == NULL
         || store_value_set (bot->store, position_key (bot), json_format (agenda->position), error);
}

gboolean
agenda_was_ever_finished (Bot *bot, gboolean *out_finished, GError **error)
{
  g_autofree char *stored = NULL;
  gboolean read = store_value_get (bot->store, position_key (bot), &stored, error);
  *out_finished = stored != NULL;
  return read;
}

void
agenda_free (Agenda *agenda)
{
  g_array_unref (agenda->subjects);
  json_object_put (agenda->position);
  g_string_chunk_free (agenda->names);
  g_free (agenda);
}
