#include "bot/model/site.h"

#include "bot/model/bug.h"

gboolean
site_is_discovered (Site *site)
{
  return json_get (site, "statuses") != NULL;
}

static gboolean
lists (json_object *object, const char *key, const char *name)
{
  g_auto (GStrv) names = json_get_strings (object, key);
  return names_find (names, name) != NULL;
}

/* The key of @object that is @name in any letter case. */
static const char *
find_key (json_object *object, const char *name)
{
  if (!json_object_is_type (object, json_type_object))
    return NULL;
  for (struct lh_entry *entry = lh_table_head (json_object_get_object (object)); entry; entry = entry->next)
    if (g_ascii_strcasecmp (entry->k, name) == 0)
      return entry->k;
  return NULL;
}

static json_object *
find_member (json_object *object, const char *name)
{
  const char *key = find_key (object, name);
  return key != NULL ? json_get (object, key) : NULL;
}

static json_object *
components_of (Site *site, const char *product)
{
  return json_get (find_member (json_get (site, "products"), product), "components");
}

gboolean
site_has_product (Site *site, const char *product)
{
  return !site_is_discovered (site) || components_of (site, product) != NULL;
}

gboolean
site_has_keyword (Site *site, const char *keyword)
{
  return !site_is_discovered (site) || lists (site, "keywords", keyword);
}

const char *
site_find_component (Site *site, const char *product, const char *component)
{
  json_object *components = components_of (site, product);
  return components != NULL ? find_key (components, component) : component;
}

const char *
site_default_assignee (Site *site, const char *product, const char *component)
{
  return json_get_string (find_member (components_of (site, product), component), "assignee");
}

gboolean
site_has_needinfo (Site *site, const char *product, const char *component)
{
  json_object *components = components_of (site, product);
  if (components == NULL)
    return TRUE;
  json_object_object_foreach (components, name, facts)
    if ((component == NULL || g_ascii_strcasecmp (name, component) == 0) && json_get_bool (facts, "needinfo"))
      return TRUE;
  return FALSE;
}

const char *
site_find_version (Site *site, const char *product, const char *release)
{
  json_object *versions = json_get (find_member (json_get (site, "products"), product), "versions");
  g_autofree char *prefix = g_strconcat (release != NULL ? release : "", ".", NULL);
  const char *longer = NULL, *unspecified = NULL, *last = release;
  JSON_FOREACH (version, versions)
    {
      last = json_object_get_string (version);
      if (g_strcmp0 (last, release) == 0)
        return last;
      if (longer == NULL && g_str_has_prefix (last, prefix))
        longer = last;
      if (g_ascii_strcasecmp (last, "unspecified") == 0)
        unspecified = last;
    }
  return longer != NULL ? longer : unspecified != NULL ? unspecified : last;
}

gboolean
site_allows_transition (Site *site, const char *from_status, const char *to_status)
{
  return !site_is_discovered (site) || g_str_equal (from_status, to_status)
         || lists (json_get (json_get (site, "statuses"), from_status), "next", to_status);
}

const char *
site_reopen_status (Site *site)
{
  return json_get_string (site, "reopen_status");
}

const char *
site_close_status (Site *site)
{
  return json_get_string (site, "close_status");
}

const char *
site_decline_resolution (Site *site)
{
  return json_get_string (site, "decline_resolution");
}
