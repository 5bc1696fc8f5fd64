/* Tests and jobs whose failure rate jumped or recovered, found without any failure text. */
#pragma once

#include "bot/measure/shift_rule.h"
#include "bot/model/tallies.h"
#include "bot/model/tested_runs.h"

typedef struct ShiftSurvey ShiftSurvey;

/* The days before @first_recent_day are the baseline. */
ShiftSurvey *shift_survey_new (int days, int first_recent_day);
void shift_survey_free (ShiftSurvey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ShiftSurvey, shift_survey_free)

/* @data is a ShiftSurvey. */
void shift_survey_add (const DayTally *tally, gpointer data);

/* The releases in which a test failed. The strings belong to @survey. */
GPtrArray *shift_survey_releases (const ShiftSurvey *survey);

/* Then takes the runs of @release that did not run a test out of that test's rate. Day 0 begins after
 * @origin, and the survey has the runs that finished after @since. */
void shift_survey_discount (ShiftSurvey *survey, const char *release, const TestedRuns *tested, gint64 origin,
                            gint64 since);

/* How many rates are tested. */
guint shift_survey_size (const ShiftSurvey *survey);

/* The strings belong to the survey. */
typedef struct
{
  gboolean is_test;
  const char *name;
  const char *release;
  Shift shift;
  int day;         /* around which it shifted */
  GPtrArray *jobs; /* their names, with a NULL at the end */
} FoundShift;

/* An array of FoundShift: jobs first, and then the surest. */
GArray *shift_survey_judge (const ShiftSurvey *survey);
