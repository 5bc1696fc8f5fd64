/* Whether a test that both failed and passed under one name was tried again, or is several tests: another
 * browser, platform, stage or row of parameters. */
#pragma once

#include <glib.h>

/* What is known of one name in one run. A place is one suite of one report. */
typedef struct
{
  guint passes;
  gboolean has_failed;   /* other than in a case that the runner itself calls flaky */
  gboolean is_scattered; /* its cases lie in more than one place */
  gboolean ends_in_pass;
  gboolean passed_in_retry; /* in a report whose name says that it is of another attempt */
  gboolean has_class;
  gboolean is_go;        /* Go gives no two tests one name */
  gboolean in_any_order; /* its runner writes a flake as a failure and a pass, wherever they stand */
} Attempts;

typedef enum
{
  FLAKE_NO,
  FLAKE_DOUBTFUL, /* no flake, unless the run passed */
  FLAKE_LIKELY,   /* a flake, unless the run failed and nothing else explains that */
  FLAKE_YES,
} FlakeChance;

FlakeChance flake_chance (const Attempts *attempts);
