/* Who may use the pages and the API. */
#pragma once

#include "adapters/http/server_request.h"
#include "adapters/service/setup.h"

/* Whether anybody can log in at all. */
gboolean login_is_configured (const HttpConfig *http);

/* Sets the request's user and may_write, or else replies with 401 or 403.
 *
 * Reading takes a token, as a bearer or as a browser's password; or the login proxy's header; or nothing, for
 * a request made on this machine to a site with no login and no public URL. Anything more takes a bearer
 * token, which no browser adds by itself, so another site cannot make a visitor's browser change things.
 * The pages' forms ask for reading here, and guard themselves: see adapters/web/forms.h. */
gboolean login_require (const Setup *setup, ServerRequest *request, Access needed);
