#include "bot/match/corrections/apply.h"

#include "bot/match/corrections/answers.h"
#include "bot/match/links_lock.h"
#include "bot/match/triage.h"
#include "bot/ports/store_audit.h"
#include "bot/ports/store_symptoms.h"

static json_object *
describe (GPtrArray *corrections)
{
  const Correction *first = corrections->pdata[0];
  g_autofree char *run = first->job != NULL ? g_strconcat (first->job, "/", first->build, NULL) : NULL;
  json_object *description = json_object_new_object ();
  json_put_string (description, "run", run);
  json_put_string (description, "cluster", first->cluster);
  json_object *signatures = json_put_array (description, "signatures");
  for (guint i = 0; i < corrections->len; i++)
    {
      const Correction *correction = corrections->pdata[i];
      if (correction->phrase == NULL)
        continue;
      json_object *signature = json_append_object (signatures);
      json_put_string (signature, "text", correction->phrase);
      json_put_string (signature, "masked", correction->normalised);
      json_put_string (signature, "test", correction->test);
    }
  return description;
}

static gboolean
record (Bot *bot, GPtrArray *corrections, const AuditEntry *entry, GError **error)
{
  g_autoptr (Transaction) transaction = store_begin (bot->store, error);
  for (guint i = 0; transaction != NULL && i < corrections->len; i++)
    if (!store_correction_add (bot->store, corrections->pdata[i], error))
      return FALSE;
  return transaction != NULL && store_audit_add (bot->store, entry, error)
         && store_commit (transaction, error);
}

json_object *
correction_apply (Bot *bot, const CorrectionRequest *request, const char *reason, GError **error)
{
  g_autoptr (LinksLock) lock = links_lock ();
  g_autoptr (GPtrArray) corrections = corrections_of_request (bot, request, error);
  if (corrections == NULL)
    return NULL;
  g_autoptr (JudgedRun) judged = judged_run_open (bot, corrections->pdata[0], error);
  if (judged == NULL)
    return NULL;

  g_autoptr (json_object) description = describe (corrections);
  const char *event = request->linked ? "link" : "unlink";
  AuditEntry entry = { bot->now, bot->actor, event, request->bug, .reason = reason, .details = description };
  if (!record (bot, corrections, &entry, error) || !triage_settle (bot, error)
      || !judged_run_record (bot, judged, error))
    return NULL;
  return g_steal_pointer (&description);
}
