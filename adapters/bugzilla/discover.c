/* Learning a site's statuses, keywords, components and flags from its server. */
#include "adapters/bugzilla/rest.h"
#include "bot/util/error.h"

/* Each in order of preference. */
static const char *const REOPEN_STATUSES[] = { "REOPENED", "ASSIGNED", "NEW", "CONFIRMED", NULL };
static const char *const CLOSE_STATUSES[] = { "RESOLVED", "CLOSED", NULL };
static const char *const DECLINE_RESOLUTIONS[] = { "NOTABUG", "INVALID", "WONTFIX", NULL };

static const char *const ORDINARY_SEVERITIES[] = { "normal", "medium", NULL };

/* The legal values of @field; none if the server lacks it. */
static json_object *
read_values (Bugzilla *self, const char *field, GError **error)
{
  g_autofree char *path = g_strconcat ("field/bug/", field, NULL);
  g_autofree char *label = g_strconcat ("reading the values of ", field, NULL);
  g_autoptr (json_object) answer = bugzilla_get (self, path, "fields", label, error);
  if (answer == NULL && self->outcome != WRITE_REFUSED)
    return NULL;

  g_clear_error (error);
  json_object *values = json_get (json_at (json_get (answer, "fields"), 0), "values");
  return values != NULL ? json_object_get (values) : json_object_new_array ();
}

static gboolean
is_active (json_object *item)
{
  return json_get_string (item, "name") != NULL
         && (json_get (item, "is_active") == NULL || json_object_get_boolean (json_get (item, "is_active")));
}

static json_object *
active_names (json_object *items)
{
  json_object *names = json_object_new_array ();
  JSON_FOREACH (item, items)
    if (is_active (item))
      json_append_string (names, json_get_string (item, "name"));
  return names;
}

static json_object *
find_named (json_object *items, const char *name)
{
  JSON_FOREACH (item, items)
    if (g_strcmp0 (json_get_string (item, "name"), name) == 0)
      return item;
  return NULL;
}

static const char *
choose_value (json_object *values, const char *const *preferred)
{
  while (*preferred != NULL && !is_active (find_named (values, *preferred)))
    preferred++;
  return *preferred;
}

static gboolean
is_open (json_object *status)
{
  return json_object_get_boolean (json_get (status, "is_open"));
}

/* Whether @name is an open status that some closed one leads to, or the other way round. */
static gboolean
crosses_to (json_object *statuses, const char *name, gboolean open)
{
  json_object *target = find_named (statuses, name);
  JSON_FOREACH (status, statuses)
    if (target != NULL && is_open (target) == open && is_open (status) != open
        && find_named (json_get (status, "can_change_to"), name) != NULL)
      return TRUE;
  return FALSE;
}

static const char *
choose_status (json_object *statuses, const char *const *preferred, gboolean open)
{
  for (; *preferred != NULL; preferred++)
    if (crosses_to (statuses, *preferred, open))
      return *preferred;
  JSON_FOREACH (status, statuses)
    if (is_active (status) && crosses_to (statuses, json_get_string (status, "name"), open))
      return json_get_string (status, "name");
  return NULL;
}

static gboolean
discover_workflow (Bugzilla *self, Site *site, GError **error)
{
  g_autoptr (json_object) statuses = read_values (self, "bug_status", error);
  g_autoptr (json_object) resolutions = statuses != NULL ? read_values (self, "resolution", error) : NULL;
  if (resolutions == NULL)
    return FALSE;

  json_object *workflow = json_put_object (site, "statuses");
  JSON_FOREACH (status, statuses)
    if (json_get_string (status, "name") != NULL)
      json_put (json_put_object (workflow, json_get_string (status, "name")), "next",
                active_names (json_get (status, "can_change_to")));

  const char *reopen = self->config->reopen_status;
  if (reopen != NULL && !is_open (find_named (statuses, reopen)))
    return fail (error, "bugzilla.reopen_status is '%s', which is no open status of this server", reopen);
  json_put_string (site, "reopen_status", reopen ? reopen : choose_status (statuses, REOPEN_STATUSES, TRUE));
  json_put_string (site, "close_status", choose_status (statuses, CLOSE_STATUSES, FALSE));
  json_put_string (site, "decline_resolution", choose_value (resolutions, DECLINE_RESOLUTIONS));
  return TRUE;
}

static void
add_product (json_object *products, json_object *product)
{
  json_object *entry = json_put_object (products, json_get_string (product, "name"));
  json_put (entry, "versions", active_names (json_get (product, "versions")));
  json_object *components = json_put_object (entry, "components");
  JSON_FOREACH (component, json_get (product, "components"))
    if (is_active (component))
      {
        json_object *facts = json_put_object (components, json_get_string (component, "name"));
        json_object *flag_types = json_get (json_get (component, "flag_types"), "bug");
        json_put_string (facts, "assignee", json_get_string (component, "default_assigned_to"));
        json_put_bool (facts, "needinfo", is_active (find_named (flag_types, "needinfo")));
      }
}

static gboolean
discover_products (Bugzilla *self, Site *site, GError **error)
{
  g_autoptr (GString) path = g_string_new ("product?include_fields=name,versions,components");
  for (char **product = self->config->products; *product != NULL; product++)
    http_url_add_query (path, "names", *product);
  g_autoptr (json_object) answer = bugzilla_get (self, path->str, "products", "reading the products", error);
  if (answer == NULL)
    return FALSE;

  json_object *products = json_put_object (site, "products");
  JSON_FOREACH (product, json_get (answer, "products"))
    if (json_get_string (product, "name") != NULL)
      add_product (products, product);
  return TRUE;
}

/* No other line of Bugzilla has bug types. */
gboolean
bugzilla_is_mozilla (Bugzilla *self, gboolean *out_mozilla, GError **error)
{
  g_autoptr (json_object) types = read_values (self, "bug_type", error);
  *out_mozilla = find_named (types, "defect") != NULL;
  return types != NULL;
}

Site *
bugzilla_discover (Tracker *tracker, GError **error)
{
  Bugzilla *self = (Bugzilla *)tracker;
  g_autoptr (Site) site = json_object_new_object ();
  gboolean is_mozilla = FALSE;
  if (!discover_workflow (self, site, error) || !discover_products (self, site, error)
      || !bugzilla_is_mozilla (self, &is_mozilla, error))
    return NULL;
  g_autoptr (json_object) keywords = read_values (self, "keywords", error);
  g_autoptr (json_object) severities = keywords != NULL ? read_values (self, "bug_severity", error) : NULL;
  if (severities == NULL)
    return NULL;

  /* Stock Bugzilla's default would file a failure as an enhancement. */
  json_put_string (site, "severity", choose_value (severities, ORDINARY_SEVERITIES));

  json_put (site, "keywords", active_names (keywords));
  json_put_bool (site, "is_mozilla", is_mozilla);
  return g_steal_pointer (&site);
}
