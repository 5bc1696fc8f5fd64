/* The `report` section: when the weekly report goes out, and where to. */
#pragma once

#include "bot/config/setting.h"

typedef struct
{
  const char *url; /* smtp:// or smtps://; NULL sends no mail */
  gboolean tls;    /* FALSE allows a connection in the clear */
  const char *user, *password_file, *password_env;
  const char *from;
  GStrv to;
} MailConfig;

typedef struct
{
  int day;          /* 0 is Monday */
  const char *time; /* HH:MM */
  const char *time_zone;
  GStrv chat; /* names from the `chat` section */
  MailConfig mail;
  gint64 bug; /* the tracking bug, or 0 */
} ReportConfig;

extern const Section report_section;
