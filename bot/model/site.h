/* What a tracker's site offers: keywords, components, versions and workflow, as discovered from its server.
 * A site that was never discovered, as after an import, is taken to have everything. */
#pragma once

#include "bot/util/json.h"

/* {keywords: [name], reopen_status, close_status, decline_resolution,
 *  statuses: {name: {next: [name]}},
 *  products: {name: {versions: [name], components: {name: {assignee, needinfo}}}}},
 * and whatever the tracker's adapter adds for itself. Free it with g_autoptr (Site). */
typedef json_object Site;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Site, json_object_put)

/* In any letter case. */
gboolean site_has_product (Site *site, const char *product);
gboolean site_has_keyword (Site *site, const char *keyword);

/* The site's spelling of an active component that is given in any letter case, or NULL. */
const char *site_find_component (Site *site, const char *product, const char *component);

/* Who gets the component's new bugs, or NULL. */
const char *site_default_assignee (Site *site, const char *product, const char *component);

/* With no @component: whether any of them has the flag. */
gboolean site_has_needinfo (Site *site, const char *product, const char *component);

/* The product's version that is nearest to @release, which may be NULL; else "unspecified" or its last one.
 */
const char *site_find_version (Site *site, const char *product, const char *release);

gboolean site_allows_transition (Site *site, const char *from_status, const char *to_status);

/* The status that sends a bug back to its developers, or NULL if undiscovered. */
const char *site_reopen_status (Site *site);

/* How to close a bug that should not have been filed. */
const char *site_close_status (Site *site);
const char *site_decline_resolution (Site *site);

gboolean site_is_discovered (Site *site);
