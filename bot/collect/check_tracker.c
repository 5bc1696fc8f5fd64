/* `doctor`'s look at the tracker: the login, the products, and what the site lacks. */
#include "bot/collect/bugs.h"
#include "bot/collect/checks.h"
#include "bot/ports/store_sources.h"
#include "bot/util/error.h"

static void
add_note (json_object *notes, char *note)
{
  json_append_string (notes, note);
  g_free (note);
}

static void
note_missing_keywords (json_object *notes, Site *site, const KeywordsConfig *keywords)
{
  const char *wanted[] = { keywords->upgrades, keywords->blocker, keywords->requested, keywords->proposed,
                           keywords->blocked };
  for (gsize i = 0; i < G_N_ELEMENTS (wanted); i++)
    if (wanted[i] != NULL && !site_has_keyword (site, wanted[i]))
      add_note (notes, g_strdup_printf ("the site has no keyword %s, so regbot skips it", wanted[i]));
}

static void
note_missing_components (json_object *notes, Site *site, const Config *config)
{
  for (guint i = 0; i < config->components->len; i++)
    {
      const char *name = ((const ComponentConfig *)config->components->pdata[i])->name;
      char **product = config->tracker.products;
      while (*product != NULL && site_find_component (site, *product, name) == NULL)
        product++;
      if (*product == NULL)
        add_note (notes, g_strdup_printf ("no product has the component '%s', so no bug goes there", name));
    }
}

static gboolean
check_server (Bot *bot, json_object *notes, GError **error)
{
  const TrackerConfig *config = &bot->config->tracker;
  g_autoptr (Tracker) tracker = mirror_connect (bot, error);
  if (tracker == NULL)
    return FALSE;
  g_autoptr (Site) site = mirror_discover (bot, tracker, error);
  if (site == NULL)
    return FALSE;

  if (config->api_key_file == NULL && config->api_key_env == NULL)
    json_append_string (notes, "there is no API key, so regbot reads public bugs only and cannot go live");
  note_missing_keywords (notes, site, &config->keywords);
  note_missing_components (notes, site, bot->config);
  for (char **product = config->products; *product != NULL; product++)
    if (!site_has_needinfo (site, *product, NULL))
      add_note (notes, g_strdup_printf ("'%s' has no needinfo flag, so regbot asks nobody there", *product));
  return TRUE;
}

static gboolean
check_import (Bot *bot, json_object *notes, GError **error)
{
  gboolean imported = FALSE;
  if (bot->config->mode == MODE_LIVE)
    return fail (error, "mode is live, but there is nowhere to write: set bugzilla.url");
  if (!mirror_is_fresh (bot, &imported, error))
    return FALSE;
  json_append_string (notes, imported
                                 ? "there is no bugzilla.url, so regbot works on imported bugs"
                                 : "there are no bugs yet: set bugzilla.url, or run `regbot bugs import`");
  return TRUE;
}

void
check_tracker (Bot *bot, json_object *checks)
{
  g_autoptr (GError) problem = NULL;
  json_object *notes = json_object_new_array ();
  (bot->config->tracker.url != NULL ? check_server : check_import) (bot, notes, &problem);
  json_put (check_report (checks, SOURCE_TRACKER, TRACKER_SOURCE_NAME, problem), "notes", notes);
}
