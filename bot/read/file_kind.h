/* What each of a run's files is, by its name or by its content. */
#pragma once

#include "bot/config/logs.h"
#include "bot/model/run_file.h"

#define NOT_A_LOG (-1)

/* Looks into a @file that is not remote, since a report or an archive must not be missed for its name. */
void run_file_recognise (RunFile *file);

gboolean run_file_is_archive (const RunFile *file);
gboolean run_file_is_report (const LogsConfig *config, const RunFile *file);

/* The lower, the more useful; or NOT_A_LOG. */
int run_file_log_rank (const LogsConfig *config, const RunFile *file);

/* Whether it is any of the three. */
gboolean run_file_is_read (const LogsConfig *config, const RunFile *file);
