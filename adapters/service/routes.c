#include "adapters/service/routes.h"
#include "adapters/service/api.h"
#include "adapters/service/health.h"
#include "adapters/service/login.h"
#include "adapters/service/push.h"
#include "adapters/web/pages.h"

#define CHAT_PREFIX "/chat/"
#define MAX_CHAT_BODY (256 * 1024)
#define MAX_FORM_BODY (64 * 1024)
#define MAX_API_BODY (8 * 1024 * 1024)

static Route
route_of (const ServerRequest *request)
{
  if (g_str_has_prefix (request->path, CHAT_PREFIX))
    return ROUTE_CHAT;
  if (g_str_equal (request->path, PUSH_PATH) && request_is (request, "POST"))
    return ROUTE_PUSH;
  if (g_str_has_prefix (request->path, "/api/"))
    return ROUTE_API;
  return health_serves (request->path) ? ROUTE_HEALTH : ROUTE_PAGE;
}

static void
reply_count (Service *service, const ServerRequest *request)
{
  g_atomic_int_inc (&service->replies[route_of (request)][MIN (request->status, MAX_HTTP_STATUS)]);
  g_debug ("%s %s %u", request->method, request->path, request->status);
}

static void
api_admit (const Setup *setup, ServerRequest *request)
{
  const Command *command = api_command (request->path);
  gboolean writes = command != NULL && (command->flags & COMMAND_WRITES);
  if (writes && !request_is (request, "POST"))
    reply_wrong_method (request, "POST");
  else if (login_require (setup, request, writes ? ACCESS_WRITE : ACCESS_READ))
    request->body_limit = MAX_API_BODY;
}

static void
page_admit (const Service *service, const Setup *setup, ServerRequest *request)
{
  if (!login_require (setup, request, ACCESS_READ))
    return;
  request->may_write |= service->is_demo && !login_is_configured (&setup->config->http);
  request->body_limit = MAX_FORM_BODY;
}

static void
admit (ServerRequest *request, gpointer service)
{
  g_autoptr (Setup) setup = service_setup (service);
  Route route = route_of (request);
  gboolean takes_post = route != ROUTE_HEALTH;
  if (!request_is (request, "GET") && !(takes_post && request_is (request, "POST")))
    reply_wrong_method (request, takes_post ? "GET, HEAD, POST" : "GET, HEAD");
  else if (route == ROUTE_CHAT)
    request->body_limit = MAX_CHAT_BODY;
  else if (route == ROUTE_API)
    api_admit (setup, request);
  else if (route == ROUTE_PAGE)
    page_admit (service, setup, request);
  else if (route == ROUTE_PUSH && login_require (setup, request, ACCESS_PUSH))
    {
      request->body_limit = setup->config->http.max_upload;
      request->wants_upload = TRUE;
    }

  if (request->status != 0)
    reply_count (service, request);
}

static void
page_answer (const Service *service, Bot *bot, ServerRequest *request)
{
  PageRequest asked = { request->path, request->query, service->form_secret, request->may_write };
  Page page =
      request_is (request, "POST") ? pages_submit (bot, &asked, request->body) : pages_render (bot, &asked);
  g_autoptr (GBytes) body = page.body;
  g_autofree char *location = page.location;
  reply_bytes (request, page.status, page.content_type, g_bytes_get_data (body, NULL),
               g_bytes_get_size (body));
  if (location != NULL)
    reply_add_header (request, MHD_HTTP_HEADER_LOCATION, location);
}

static void
answer_with_bot (const Service *service, BotPool *pool, ServerRequest *request)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (BotLoan) loan = bot_pool_lend (pool, request->user, &error);
  if (loan == NULL)
    reply_error (request, error);
  else if (route_of (request) == ROUTE_API)
    api_answer (loan->bot, request);
  else
    page_answer (service, loan->bot, request);
}

static void
answer (ServerRequest *request, gpointer data)
{
  Service *service = data;
  g_autoptr (Setup) setup = service_setup (service);
  Route route = route_of (request);
  g_cancellable_push_current (service->stopping);
  if (route == ROUTE_CHAT)
    chat_desk_answer (service->chat_desk, setup, request->path + strlen (CHAT_PREFIX), request);
  else if (route == ROUTE_HEALTH)
    health_answer (service, setup, request);
  else if (route == ROUTE_PUSH)
    push_answer (service, setup, request);
  else
    answer_with_bot (service, setup->web_bots, request);
  g_cancellable_pop_current (service->stopping);
  reply_count (service, request);
}

static void
admit_chat_only (ServerRequest *request, gpointer service)
{
  if (route_of (request) == ROUTE_CHAT)
    admit (request, service);
  else
    reply_problem (request, MHD_HTTP_NOT_FOUND, "this listener serves chat commands alone");
}

ServerHandler
routes_all (Service *service)
{
  return (ServerHandler){ admit, answer, service };
}

ServerHandler
routes_chat_only (Service *service)
{
  return (ServerHandler){ admit_chat_only, answer, service };
}
