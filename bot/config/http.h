/* The service's listeners, and who may use them. */
#pragma once

#include "bot/config/setting.h"

/* Each includes the one before it. */
typedef enum
{
  ACCESS_READ,  /* pages, and commands that change nothing */
  ACCESS_PUSH,  /* POST /api/v1/runs */
  ACCESS_WRITE, /* every command */
} Access;

typedef struct
{
  const char *name; /* for the audit log */
  const char *token_file;
  const char *token_env;
  Access access;
} TokenConfig;

typedef struct
{
  const char *certificate_file; /* NULL for plain HTTP */
  const char *key_file;
} TlsConfig;

/* A reverse proxy that logs people in. */
typedef struct
{
  const char *user_header; /* NULL when there is none */
  GStrv addresses;         /* where it connects from: addresses or networks */
  GStrv writers;           /* globs of the names that may use the pages' forms */
} LoginProxyConfig;

typedef struct
{
  const char *listen;
  const char *chat_listen; /* a second listener, for /chat/ alone; or NULL */
  const char *public_url;  /* where people reach the dashboard; or NULL */
  TlsConfig tls;
  GPtrArray *tokens; /* of TokenConfig */
  LoginProxyConfig login_proxy;
  gint64 max_upload;
} HttpConfig;

extern const Section http_section;

/* Checks that @address is HOST:PORT. @key names it in the error. */
gboolean listen_address_check (const char *key, const char *address, GError **error);
