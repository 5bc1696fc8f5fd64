/* Turns a person's `link` or `unlink` into Corrections. */
#pragma once

#include "bot/bot.h"

typedef struct
{
  BugId bug;
  gboolean linked;
  const char *target; /* a cluster's id, a run as store_run_find () takes it, or a phrase */
  const char *test;   /* for a run: part of the name of the failure that is meant; or NULL */
  gboolean only_run;  /* for a run: leave others with the same signature alone */
} CorrectionRequest;

/* An array of at least one Correction, by bot->actor and not yet stored. */
GPtrArray *corrections_of_request (Bot *bot, const CorrectionRequest *request, GError **error);
