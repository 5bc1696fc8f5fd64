/* What the service's threads share. */
#pragma once

#include "adapters/service/chat_desk.h"
#include "adapters/service/scheduler.h"

#define MAX_HTTP_STATUS 599

typedef enum
{
  ROUTE_PAGE,
  ROUTE_API,
  ROUTE_PUSH,
  ROUTE_CHAT,
  ROUTE_HEALTH,
  ROUTE_COUNT
} Route;

typedef struct
{
  gint64 started;
  gboolean is_demo;  /* so whoever is on this machine may use the forms */
  char *form_secret; /* new at each start */
  GCancellable *stopping;
  Scheduler *scheduler;
  ChatDesk *chat_desk;

  GMutex lock;
  Setup *setup; /* under the lock; use service_setup () */

  /* Atomic. */
  gint reload_failed;
  guint replies[ROUTE_COUNT][MAX_HTTP_STATUS + 1];
} Service;

/* Answers from @setup, and runs no task until service_use (). */
Service *service_new (Setup *setup);

/* A reference to the setup in force. */
Setup *service_setup (Service *service);

/* Puts @setup in force, for requests, tasks and the log. */
void service_use (Service *service, Setup *setup);

/* Waits for the work in progress, so cancel `stopping` and stop the listeners first. */
void service_free (Service *service);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Service, service_free)
