/* For `doctor`: lists each CI source's jobs, and reads the newest build of one. */
#include "bot/collect/checks.h"
#include "bot/ports/ci_source.h"
#include "bot/util/error.h"

static gboolean
try_newest_build (Bot *bot, const CiConfig *ci, CiSource *source, const char *listing, GError **error)
{
  g_autoptr (GPtrArray) builds =
      source->list_builds (source, listing, (CiWindow){ bot->now - ci->backfill }, error);
  if (builds == NULL || builds->len == 0)
    return builds != NULL;

  const CiBuild *build = builds->pdata[0];
  g_autoptr (Run) run = run_new (ci->name, build->job, build->id);
  gboolean is_provisional;
  return source->read_run (source, listing, build, bot->now, run, &is_provisional, error);
}

static guint
count_jobs (Bot *bot, const CiConfig *ci, GError **error)
{
  g_autoptr (CiSource) source = ci_source_open (bot->config, ci, error);
  g_autoptr (json_object) unlisted = json_object_new_object ();
  g_autoptr (GPtrArray) listings = source ? source->list_jobs (source, unlisted, error) : NULL;
  if (listings == NULL)
    return 0;
  json_object_object_foreach (unlisted, folder, reason)
    return fail (error, "%s: %s", folder, json_object_get_string (reason));
  if (listings->len == 0)
    return fail (error, "found no job that `jobs` selects; check those globs%s",
                 ci->type == CI_PROW ? ", and that the url is the bucket or folder that holds logs/" : "");
  return try_newest_build (bot, ci, source, listings->pdata[0], error) ? listings->len : 0;
}

void
check_ci_sources (Bot *bot, json_object *checks)
{
  for (guint i = 0; i < bot->config->ci->len; i++)
    {
      const CiConfig *ci = bot->config->ci->pdata[i];
      g_autoptr (GError) problem = NULL;
      guint jobs = count_jobs (bot, ci, &problem);
      json_put_int (check_report (checks, "ci", ci->name, problem), "jobs", jobs);
    }
}
