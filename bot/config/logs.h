/* The `logs` section: which files of a run are read, and how much of them. See docs/ci-sources.md. */
#pragma once

#include "bot/config/setting.h"

typedef struct
{
  GStrv globs; /* of logs, the most useful first */
  gint64 budget;
  gint64 sample_first; /* passing runs of each job whose logs are always stored */
  double sample;       /* the share of the others */
  GStrv reports;       /* globs of test reports */
  GStrv archives;      /* globs of the archives that are downloaded whatever their size */
  GStrv steps;         /* globs of case names that are steps of the CI system, not tests */
  GStrv wrappers;      /* steps that only run tests; the first glob is for those that hold other steps */
  GStrv aggregates;    /* globs of jobs whose reports summarise other runs */

  /* Globs for the cases in which any failure and pass of one name are a flake. */
  GStrv flake_suites;
  GStrv flake_names;   /* of cases without a class */
  GStrv flake_reports; /* likewise */
} LogsConfig;

extern const Section logs_section;
