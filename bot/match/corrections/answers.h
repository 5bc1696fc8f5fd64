/* The site's record: what people said of the links that regbot had made by their text. */
#pragma once

#include "bot/bot.h"
#include "bot/model/correction.h"

/* The run that a Correction names, and its links before that takes effect. */
typedef struct JudgedRun JudgedRun;

/* For a correction that names no run, it records nothing. */
JudgedRun *judged_run_open (Bot *bot, const Correction *correction, GError **error);
void judged_run_free (JudgedRun *judged);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (JudgedRun, judged_run_free)

/* Call it once the links have settled. A link to another bug that the correction displaced was wrong. */
gboolean judged_run_record (Bot *bot, const JudgedRun *judged, GError **error);
