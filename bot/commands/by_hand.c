/* `assign`, `comment` and `dup`: people's own writes, through the outbox. */
#include "bot/collect/bugs.h"
#include "bot/commands/command.h"
#include "bot/deliver/outbox.h"
#include "bot/util/error.h"
#include "bot/util/text.h"

#define MAX_DUPLICATE_STEPS 20

/* The arguments are the template's view. */
static json_object *
request (Bot *bot, Action *action, json_object *args, GError **error)
{
  g_autoptr (json_object) view = json_object_new_object ();
  json_merge (view, args);
  json_put_string (view, "actor", bot->actor);
  json_put (view, "changes", bug_edit_to_json (&action->edit));
  return outbox_describe (bot, action, view, error) ? outbox_request (bot, action, error) : NULL;
}

static char *
require_words (json_object *args, const char *key, GError **error)
{
  g_autofree char *line = text_one_line (json_get_string (args, key));
  return *line != '\0' ? g_steal_pointer (&line)
                       : fail_null_with (error, ERROR_USAGE, "the %s is empty", key);
}

static json_object *
assign_run (Bot *bot, json_object *args, GError **error)
{
  g_autoptr (Action) action = action_new (ACTION_REASSIGN, json_get_int (args, "bug"), NULL);
  action->edit.component = require_words (args, "component", error);
  return action->edit.component != NULL ? request (bot, action, args, error) : NULL;
}

static const Param assign_params[] = {
  { "bug", PARAM_BUG, PARAM_POSITIONAL | PARAM_REQUIRED },
  { "component", PARAM_TEXT, PARAM_POSITIONAL | PARAM_REQUIRED | PARAM_REST },
  { "reason", PARAM_TEXT },
  { 0 },
};
const Command command_assign = { "assign", assign_run, assign_params, COMMAND_WRITES };

static json_object *
comment_run (Bot *bot, json_object *args, GError **error)
{
  g_autoptr (Action) action = action_new (ACTION_COMMENT, json_get_int (args, "bug"), NULL);
  g_autofree char *words = require_words (args, "text", error);
  return words != NULL ? request (bot, action, args, error) : NULL;
}

static const Param comment_params[] = {
  { "bug", PARAM_BUG, PARAM_POSITIONAL | PARAM_REQUIRED },
  { "text", PARAM_TEXT, PARAM_POSITIONAL | PARAM_REQUIRED | PARAM_REST },
  { 0 },
};
const Command command_comment = { "comment", comment_run, comment_params, COMMAND_WRITES };

/* Asks the tracker at each step, since the mirror may not have the chain yet. */
static gboolean
follow_duplicates (Bot *bot, BugId *id, GError **error)
{
  for (int step = 0; step < MAX_DUPLICATE_STEPS; step++)
    {
      g_autoptr (Bug) bug = mirror_read_bug (bot, *id, error);
      if (bug == NULL || bug->dupe_of == 0)
        return bug != NULL;
      *id = bug->dupe_of;
    }
  return fail (error, "the chain of duplicates through bug %" G_GINT64_FORMAT " has no end", *id);
}

static json_object *
dup_run (Bot *bot, json_object *args, GError **error)
{
  g_autoptr (Action) action = action_new (ACTION_DUPLICATE, json_get_int (args, "bug"), NULL);
  action->edit.dupe_of = json_get_int (args, "original");
  return follow_duplicates (bot, &action->edit.dupe_of, error) ? request (bot, action, args, error) : NULL;
}

static const Param dup_params[] = {
  { "bug", PARAM_BUG, PARAM_POSITIONAL | PARAM_REQUIRED },
  { "original", PARAM_BUG, PARAM_POSITIONAL | PARAM_REQUIRED },
  { "reason", PARAM_TEXT },
  { 0 },
};
const Command command_dup = { "dup", dup_run, dup_params, COMMAND_WRITES };
