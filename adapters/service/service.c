#include "adapters/service/service.h"
#include "adapters/http/server_secret.h"
#include "adapters/service/log.h"
#include "bot/util/clock.h"

Service *
service_new (Setup *setup)
{
  Service *service = g_new0 (Service, 1);
  service->started = clock_now ();
  service->form_secret = secret_new ();
  service->stopping = g_cancellable_new ();
  service->scheduler = scheduler_new (service->stopping);
  service->chat_desk = chat_desk_new (service->stopping);
  service->setup = setup_ref (setup);
  g_mutex_init (&service->lock);
  return service;
}

Setup *
service_setup (Service *service)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&service->lock);
  return setup_ref (service->setup);
}

void
service_use (Service *service, Setup *setup)
{
  log_start (setup->config->service.log_format == LOG_JSON);
  g_mutex_lock (&service->lock);
  g_autoptr (Setup) replaced = service->setup;
  service->setup = setup_ref (setup);
  g_mutex_unlock (&service->lock);
  scheduler_use (service->scheduler, setup);
}

void
service_free (Service *service)
{
  chat_desk_free (service->chat_desk);
  scheduler_free (service->scheduler);
  setup_unref (service->setup);
  g_object_unref (service->stopping);
  g_mutex_clear (&service->lock);
  g_free (service->form_secret);
  g_free (service);
}
