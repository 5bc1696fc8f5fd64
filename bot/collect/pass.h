/* One pass over one CI source, for the files of bot/collect/ that share it. It lists every job, works out
 * which builds are due, and has the workers read those, while its own thread stores the results. */
#pragma once

#include "bot/collect/unread.h"
#include "bot/collect/workers.h"
#include "bot/read/run_files.h"
#include "bot/read/variants.h"

/* Builds are ordered by start, so after this many that finished before the window, the rest did too. */
#define OLD_BUILDS_TO_STOP 20

/* After this many temporary faults in a row, a job's other new builds wait for the next pass. */
#define FAULTS_TO_LEAVE_JOB 5

typedef struct
{
  Bot *bot;
  const CiConfig *ci;
  Workers *workers;
  gboolean is_remote;
  VariantRules *variants;
  gint64 since; /* the window holds the runs that finished after this */
  json_object *summary;
  Unread *unread;
  int faults_in_a_row;
} Pass;

typedef struct
{
  CiBuild *build;
  BuildState state;
} DueBuild;

typedef struct
{
  char *name;
  ListingState state;
  CiWindow window;
  GHashTable *known; /* from store_builds_get (), until @due is worked out */
  GPtrArray *builds; /* owns those of @due; NULL if the listing failed */
  GArray *due;       /* of DueBuild, the newest first */
  int old_builds;    /* met by the workers in this pass */
  int faults_in_a_row;
  GError *error;
} Listing;

/* An array of Listing, one for each job. */
GPtrArray *pass_list (Pass *pass, GError **error);

/* Reads and stores the builds that are due. */
gboolean pass_read (Pass *pass, GPtrArray *listings, GError **error);

/* Records what a pass that went through all of @listings has covered. */
gboolean pass_record_coverage (Pass *pass, GPtrArray *listings, GError **error);

/* How much a build that finished before the window counts towards OLD_BUILDS_TO_STOP. */
int pass_weigh_old_build (const Pass *pass, const BuildState *state);

/* Notes that @what could not be read, or with a NULL @fault that it could. @may_be_outage is FALSE for a
 * fault that says nothing new about the source as a whole. */
void pass_note (Pass *pass, const char *what, const GError *fault, gboolean may_be_outage);

/* FALSE after a cancellation, or when the source seems to be down. */
gboolean pass_goes_on (const Pass *pass);

void pass_count (Pass *pass, const char *key, gint64 count);
void pass_warn (Pass *pass, const char *format, ...) G_GNUC_PRINTF (2, 3);
