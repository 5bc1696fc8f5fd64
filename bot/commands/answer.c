#include "bot/commands/command.h"
#include "bot/facts/impact.h"
#include "bot/ports/store_audit.h"
#include "bot/ports/store_bugs.h"
#include "bot/ports/store_measures.h"
#include "bot/util/error.h"
#include "bot/util/text.h"

/* The statement has to fit on a screen. */
#define MAX_ANSWER_CHARACTERS 1000

static gboolean
check_answer (const char *question, const char *text, gboolean clear, GError **error)
{
  static const char *const questions[] = { IMPACT_QUESTIONS, NULL };
  Regression regression;
  if (!g_strv_contains (questions, question))
    {
      g_autofree char *names = g_strjoinv (", ", (GStrv)questions);
      return fail_with (error, ERROR_USAGE, "there is no question \"%s\"; choose from %s", question, names);
    }
  if (clear != (*text == '\0'))
    return fail_with (error, ERROR_USAGE, "give either the answer's text or --clear");
  if (g_utf8_strlen (text, -1) > MAX_ANSWER_CHARACTERS)
    return fail_with (error, ERROR_USAGE,
                      "an answer can have at most %d characters; put the rest in a comment",
                      MAX_ANSWER_CHARACTERS);
  if (!clear && g_str_equal (question, "regression") && !impact_read_regression (text, &regression))
    return fail_with (error, ERROR_USAGE,
                      "begin the answer with yes, no or unknown: the recommendation rests on it");
  return TRUE;
}

static gboolean
record (Bot *bot, json_object *answer, GError **error)
{
  AuditEntry entry = { bot->now, bot->actor, "answer", json_get_int (answer, "bug"), .details = answer };
  g_autoptr (Transaction) transaction = store_begin (bot->store, error);
  return transaction != NULL
         && store_answer_set (bot->store, entry.bug, json_get_string (answer, "question"),
                              json_get_string (answer, "text"), bot->actor, bot->now, error)
         && store_audit_add (bot->store, &entry, error) && store_commit (transaction, error);
}

static json_object *
answer_run (Bot *bot, json_object *args, GError **error)
{
  const char *typed = json_get_string (args, "text");
  g_autofree char *question = g_ascii_strdown (json_get_string (args, "question"), -1);
  g_autofree char *text = text_one_line (typed != NULL ? typed : "");
  gboolean clear = json_get_bool (args, "clear");
  if (!check_answer (question, text, clear, error))
    return NULL;

  g_autoptr (Bug) bug = store_bugs_get (bot->store, json_get_int (args, "bug"), BUG_FIELDS_ONLY, error);
  if (bug == NULL)
    return NULL;

  g_autoptr (json_object) result = json_object_new_object ();
  json_put_int (result, "bug", bug->id);
  json_put_string (result, "question", question);
  json_put_string (result, "text", clear ? NULL : text);
  return record (bot, result, error) ? g_steal_pointer (&result) : NULL;
}

static const Param params[] = {
  { "bug", PARAM_BUG, PARAM_POSITIONAL | PARAM_REQUIRED },
  { "question", PARAM_TEXT, PARAM_POSITIONAL | PARAM_REQUIRED },
  { "text", PARAM_TEXT, PARAM_POSITIONAL | PARAM_REST },
  { "clear", PARAM_FLAG },
  { 0 },
};
const Command command_answer = { "answer", answer_run, params, COMMAND_WRITES };
