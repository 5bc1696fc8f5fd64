/* An impact statement with the facts behind it. */
#pragma once

#include "bot/bot.h"

/* Any member may be left at 0 or NULL. */
typedef struct
{
  const char *release;
  const char *form; /* one of IMPACT_FORM_NAMES, in place of the configured one */
  gboolean with_blocked_edge;
  const char *to; /* these two go to impact_blocked_edge () */
  const char *url;
} ImpactRequest;

/* impact_facts () + {statement, blocked_edge} */
json_object *impact_view (Bot *bot, Subject subject, const ImpactRequest *request, GError **error);
