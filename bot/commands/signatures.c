#include "bot/commands/command.h"
#include "bot/match/judgement.h"
#include "bot/match/known_bugs.h"
#include "bot/match/line_kind.h"
#include "bot/match/search_links.h"
#include "bot/triage/triage.h"

/* Why a signature cannot link a run by itself, or NULL. */
static const char *
weakness_of (Triage *triage, const Signature *signature, gboolean is_long_paste)
{
  if (signature->kind == SIGNATURE_SEARCH)
    return search_link_weakness (signature);
  if (signature->kind != SIGNATURE_MESSAGE && signature->kind != SIGNATURE_OUTPUT)
    return NULL;
  if (triage_is_routine (triage, signature->text))
    return "routine";
  if (line_substance (signature->text) < LEAST_FOR_LINK)
    return "generic";
  return signature->kind == SIGNATURE_OUTPUT && is_long_paste ? "context" : NULL;
}

static void
append_signature (json_object *list, const Signature *signature, const char *weakness)
{
  json_object *fields = json_append_object (list);
  json_put_string (fields, "kind", signature_kind_name (signature->kind));
  json_put_string (fields, "text", signature->text);
  json_put_string (fields, "quote", signature->quote);
  json_put_string (fields, "jobs", signature->jobs);
  json_put_int (fields, "quoted_in", signature->bug);
  json_put (fields, "comment",
            signature->comment == SIGNATURE_IN_SUMMARY ? NULL : json_object_new_int (signature->comment));
  json_put_string (fields, "weakness", weakness);
}

static guint
count_kind (const Family *family, SignatureKind kind)
{
  guint count = 0;
  for (guint i = 0; i < family->signatures->len; i++)
    count += ((const Signature *)family->signatures->pdata[i])->kind == kind;
  return count;
}

static void
put_members (Bot *bot, const Family *family, json_object *result)
{
  json_object *bugs = json_put_array (result, "bugs");
  json_object *duplicates = json_put_array (result, "duplicates");
  for (guint i = 0; i < family->members->len; i++)
    {
      const Member *member = &g_array_index (family->members, Member, i);
      if (bot_may_show_bug (bot, member->id))
        json_append_int (member->is_duplicate ? duplicates : bugs, member->id);
    }
}

static json_object *
signatures_run (Bot *bot, json_object *args, GError **error)
{
  BugId bug = json_get_int (args, "bug");
  gboolean is_matched = FALSE, lists_all = json_get_bool (args, "all");
  g_autoptr (Family) family = known_bugs_family (bot, bug, &is_matched, error);
  g_autoptr (Triage) triage = family != NULL ? triage_open (bot, error) : NULL;
  if (triage == NULL)
    return NULL;

  json_object *result = json_object_new_object ();
  json_put_int (result, "bug", bug);
  json_put_bool (result, "matched", is_matched);
  put_members (bot, family, result);
  json_object *list = json_put_array (result, "signatures");
  gint64 left_out = 0;
  guint messages = count_kind (family, SIGNATURE_MESSAGE), outputs = count_kind (family, SIGNATURE_OUTPUT);
  for (guint i = 0; i < family->signatures->len; i++)
    {
      const Signature *signature = family->signatures->pdata[i];
      if (!bot_may_show_bug (bot, signature->bug))
        continue;
      const char *weakness = weakness_of (
          triage, signature, messages + outputs + count_kind (family, SIGNATURE_FRAME) > SHORT_PASTE);
      gboolean is_minor = signature->kind == SIGNATURE_PROSE
                          || (signature->kind == SIGNATURE_OUTPUT && weakness != NULL && messages > 0);
      if (lists_all || !is_minor)
        append_signature (list, signature, weakness);
      else
        left_out++;
    }
  json_put_int (result, "left_out", left_out);
  return result;
}

static const Param params[] = {
  { "bug", PARAM_BUG, PARAM_POSITIONAL | PARAM_REQUIRED },
  { "all", PARAM_FLAG },
  { 0 },
};
const Command command_signatures = { "signatures", signatures_run, params };
