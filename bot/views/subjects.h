/* One bug or cluster. A NULL @release means its own, or else the one with most of its runs. */
#pragma once

#include "bot/facts/assessment.h"

/* put_bug_heading (), or {cluster, summary}. A merged cluster gives the one that took it over. */
json_object *subject_heading_view (Bot *bot, Subject subject, GError **error);

/* subject_facts () with its `series` by payload, that series' `highlights`, the `grid` of variants and the
 * fix's `trail`; and `mute`: {until} or null. */
json_object *subject_view (Bot *bot, Subject subject, const char *release, GError **error);

/* The same over impact_facts (), with the rendered `statement`, from one assessment. */
json_object *subject_impact_view (Bot *bot, Subject subject, const char *release, GError **error);

/* Puts `suspect` into @row, which has a `bug` or a `cluster`: the change that its impact statement names
 * first, or null. */
gboolean put_first_suspect (Assessor *assessor, Bot *bot, json_object *row, GError **error);
