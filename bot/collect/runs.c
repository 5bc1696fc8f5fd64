#include "bot/collect/runs.h"

#include "bot/collect/pass.h"
#include "bot/ports/store_sources.h"
#include "bot/util/error.h"

#define FAULTS_TO_GIVE_UP 20
#define MAX_WARNINGS 20

static const char *const counts[] = { "jobs", "stored", "updated", "waiting", "unread" };

void
pass_count (Pass *pass, const char *key, gint64 count)
{
  json_put_int (pass->summary, key, json_get_int (pass->summary, key) + count);
}

void
pass_warn (Pass *pass, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  g_autofree char *warning = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  json_object *warnings = json_get (pass->summary, "warnings");
  if (json_length (warnings) < MAX_WARNINGS)
    json_append_string (warnings ? warnings : json_put_array (pass->summary, "warnings"), warning);
}

void
pass_note (Pass *pass, const char *what, const GError *fault, gboolean may_be_outage)
{
  /* Giving up is final, whatever becomes of the work that was under way. */
  if (pass->faults_in_a_row < FAULTS_TO_GIVE_UP)
    pass->faults_in_a_row = error_is (fault, ERROR_TEMPORARY) ? pass->faults_in_a_row + may_be_outage : 0;
  pass_count (pass, "unread", fault != NULL);
  unread_note (pass->unread, what, fault);
}

gboolean
pass_goes_on (const Pass *pass)
{
  return !g_cancellable_is_cancelled (pass->bot->cancellable) && pass->faults_in_a_row < FAULTS_TO_GIVE_UP;
}

/* A source with no job that can be listed is down. */
static gboolean
check_some_job_listed (GPtrArray *listings, GError **error)
{
  for (guint i = 0; i < listings->len; i++)
    if (((const Listing *)listings->pdata[i])->builds != NULL)
      return TRUE;
  const Listing *first = listings->len > 0 ? listings->pdata[0] : NULL;
  return first == NULL || first->error == NULL
         || fail_with (error, first->error->code, "%s: %s", first->name, first->error->message);
}

static gboolean
run_pass (Pass *pass, GError **error)
{
  g_autoptr (GPtrArray) listings = pass_list (pass, error);
  if (listings == NULL || !pass_read (pass, listings, error)
      || g_cancellable_set_error_if_cancelled (pass->bot->cancellable, error)
      || (pass_goes_on (pass) && !pass_record_coverage (pass, listings, error)))
    return FALSE;

  pass_count (pass, "jobs", listings->len);
  if (listings->len == 0)
    pass_warn (pass, "%s has no job that `jobs` selects", pass->ci->name);
  if (!pass_goes_on (pass))
    unread_note_cut_short (pass->unread);
  return check_some_job_listed (listings, error);
}

static gboolean
read_source (Bot *bot, const CiConfig *ci, Unread *unread, json_object *summary, GError **error)
{
  /* What retention would delete at once is not fetched. */
  gint64 retention = bot->config->retention;
  g_autoptr (VariantRules) variants = variant_rules_new (bot->config->variants);
  Pass pass = {
    .bot = bot,
    .ci = ci,
    .variants = variants,
    .since = bot->now - (retention > 0 ? MIN (ci->backfill, retention) : ci->backfill),
    .summary = summary,
    .unread = unread,
  };
  for (gsize i = 0; i < G_N_ELEMENTS (counts); i++)
    pass_count (&pass, counts[i], 0);

  g_autoptr (Workers) workers = pass.workers = workers_new (bot, ci, error);
  pass.is_remote = workers != NULL && workers_source (workers)->is_remote;
  return workers != NULL && run_pass (&pass, error);
}

gboolean
collect_runs_from (Bot *bot, const CiConfig *ci, json_object *summary, GError **error)
{
  g_autoptr (Unread) unread = unread_open (bot, SOURCE_CI, ci->name, error);
  if (unread == NULL)
    return FALSE;

  g_autoptr (GError) source_fault = NULL;
  g_autoptr (GError) fault = NULL;
  read_source (bot, ci, unread, summary, &source_fault);
  if (g_cancellable_set_error_if_cancelled (bot->cancellable, error)
      || !unread_conclude (unread, source_fault, summary, &fault, error))
    return FALSE;
  return fault == NULL || fail_with (error, fault->code, "%s: %s", ci->name, fault->message);
}
