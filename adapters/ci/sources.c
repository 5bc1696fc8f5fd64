#include "bot/ports/ci_source.h"

#include "adapters/jenkins/jenkins.h"
#include "adapters/prow/prow.h"

CiSource *
ci_source_open (const Config *config, const CiConfig *ci, GError **error)
{
  return ci->type == CI_JENKINS ? jenkins_open (config, ci, error) : prow_open (config, ci, error);
}

void
ci_source_close (CiSource *source)
{
  source->close (source);
}

static void
ci_build_free (gpointer data)
{
  CiBuild *build = data;
  if (build == NULL)
    return;

  g_free (build->key);
  g_free (build->job);
  g_free (build->id);
  g_free (build);
}

GPtrArray *
ci_builds_new (void)
{
  return g_ptr_array_new_with_free_func (ci_build_free);
}

CiBuild *
ci_builds_add (GPtrArray *builds, const char *key, const char *job, const char *id)
{
  CiBuild *build = g_new (CiBuild, 1);
  *build = (CiBuild){ g_strdup (key), g_utf8_make_valid (job, -1), g_strdup (id) };
  g_ptr_array_add (builds, build);
  return build;
}
