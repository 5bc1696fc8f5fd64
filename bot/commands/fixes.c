#include "bot/facts/fixes.h"
#include "bot/collect/git_facts.h"
#include "bot/commands/command.h"
#include "bot/facts/fix_trail.h"
#include "bot/facts/project.h"
#include "bot/facts/subject_facts.h"
#include "bot/model/bug_reference.h"
#include "bot/ports/store_audit.h"
#include "bot/ports/store_bugs.h"
#include "bot/ports/store_changes.h"
#include "bot/views/restricted.h"

/* Longer runs of digits are commit ids. */
#define MAX_BUG_DIGITS 9

static json_object *
trail_facts (Bot *bot, const FixTrail *trail, BugId bug, GError **error)
{
  if (trail == NULL)
    return NULL;

  g_autoptr (json_object) facts = fix_trail_to_json (trail);
  json_put_nonzero (facts, "bug", bug);
  return project_put (bot, facts, error) ? g_steal_pointer (&facts) : NULL;
}

static gpointer
bug_trail_facts (Bot *bot, gconstpointer id, GError **error)
{
  BugId bug = *(const BugId *)id;
  g_autoptr (FixTrail) trail = fix_trail_load (bot, bug, error);
  if (trail == NULL || trail->tracks->len > 0)
    return trail_facts (bot, trail, bug, error);

  /* Only the bug's runs can show that a revert is its fix. A bug that is not stored has none. */
  g_autoptr (Assessment) assessment = subject_assess (bot, (Subject){ bug }, NULL, NULL);
  return trail_facts (bot, assessment != NULL ? assessment->trail : trail, bug, error);
}

static json_object *
contains_run (Bot *bot, json_object *args, GError **error)
{
  const char *text = json_get_string (args, "change");
  gboolean is_long_number = strspn (text, G_CSET_DIGITS) > MAX_BUG_DIGITS;
  if (!is_long_number && bug_reference_parse (text) != 0)
    {
      BugId bug = 0;
      if (!restricted_read_bug (bot, text, &bug, error))
        return NULL;
      return bug_trail_facts (bot, &bug, error);
    }

  g_autoptr (ChangeRef) ref = change_ref_parse (text, error);
  if (ref == NULL)
    return NULL;
  Change *change = change_ref_resolve (bot, ref, error);
  if (change == NULL)
    return NULL;
  g_autoptr (FixTrail) trail = fix_trail_of_change (bot, change, FIX_FROM_PERSON, error);
  return trail_facts (bot, trail, 0, error);
}

static const Param contains_params[] = { { "change", PARAM_TEXT, PARAM_POSITIONAL | PARAM_REQUIRED }, { 0 } };
const Command command_contains = { "contains", contains_run, contains_params };

/* A pull request may be named before it merges. A commit has to exist. */
static gpointer
lasting_reference (Bot *bot, gconstpointer named, GError **error)
{
  const ChangeRef *ref = named;
  if (ref->commit == NULL)
    {
      g_autofree char *repository = change_ref_repository (bot, ref, error);
      return repository != NULL ? change_ref_format (repository, ref->pr, NULL) : NULL;
    }

  g_autoptr (Change) change = change_ref_resolve (bot, ref, error);
  return change != NULL ? change_ref_format (change->repository, change->pr, change->commit) : NULL;
}

static json_object *
fixed_by_run (Bot *bot, json_object *args, GError **error)
{
  gboolean is_fix = !json_get_bool (args, "remove");
  g_autoptr (Bug) bug = store_bugs_get (bot->store, json_get_int (args, "bug"), BUG_FIELDS_ONLY, error);
  if (bug == NULL)
    return NULL;
  g_autoptr (ChangeRef) ref = change_ref_parse (json_get_string (args, "change"), error);
  if (ref == NULL)
    return NULL;
  g_autofree char *reference = with_git_facts (bot, lasting_reference, ref, g_free, error);
  if (reference == NULL)
    return NULL;
  g_autoptr (Transaction) transaction = store_begin (bot->store, error);
  if (transaction == NULL)
    return NULL;

  AuditEntry entry = { bot->now, bot->actor, is_fix ? "fixed-by" : "not-fixed-by", bug->id,
                       .reason = reference };
  if (!store_bug_fix_put (bot->store, bug->id, reference, is_fix, error)
      || !store_audit_add (bot->store, &entry, error) || !store_commit (transaction, error))
    return NULL;
  return with_git_facts (bot, bug_trail_facts, &bug->id, json_discard, error);
}

static const Param fixed_by_params[] = { { "bug", PARAM_BUG, PARAM_POSITIONAL | PARAM_REQUIRED },
                                         { "change", PARAM_TEXT, PARAM_POSITIONAL | PARAM_REQUIRED },
                                         { "remove", PARAM_FLAG },
                                         { 0 } };
const Command command_fixed_by = { "fixed-by", fixed_by_run, fixed_by_params, COMMAND_WRITES };
