/* The `network` section: how every outgoing HTTP request is made. */
#pragma once

#include "bot/config/setting.h"

typedef struct
{
  const char *proxy;    /* NULL leaves it to https_proxy and its kin in the environment */
  const char *no_proxy; /* hosts, separated by commas */
  const char *ca_file;  /* NULL means the system's authorities */
  gint64 timeout;       /* seconds for one attempt */
  gint64 attempts;      /* for a read */
  gint64 parallel;      /* requests at once, for each source */
} NetworkConfig;

extern const Section network_section;
