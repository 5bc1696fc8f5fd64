/* What Jenkins's replies mean. */
#pragma once

#include "bot/config/ci.h"
#include "bot/model/test_case.h"

/* The fields that are read of each, for the `tree` parameter. */
#define STATE_FIELDS "number,result,building,inProgress,timestamp,duration,runs[number,url]"
#define CHANGE_FIELDS "[items[commitId]]"
#define BUILD_FIELDS                                                                                         \
  STATE_FIELDS                                                                                               \
  ",artifacts[relativePath],actions[parameters[name,value],lastBuiltRevision[SHA1],remoteUrls],"             \
  "changeSet" CHANGE_FIELDS ",changeSets" CHANGE_FIELDS
#define SUITE_FIELDS                                                                                         \
  "suites[name,cases[className,name,status,duration,errorDetails,errorStackTrace,flakyFailures[message,"     \
  "stackTrace]]]"
#define REPORT_FIELDS SUITE_FIELDS ",childReports[child[url],result[" SUITE_FIELDS "]]"

gboolean jenkins_build_is_final (json_object *build);
gint64 jenkins_build_started (json_object *build);

/* The names of the matrix configurations that ran in @build, such as os=linux,jdk=17. The caller frees them.
 */
GStrv jenkins_build_configurations (json_object *build);

/* Fills in @run, whose finish stays 0 until the build is final. @configuration may be NULL. */
void jenkins_build_describe (json_object *build, const char *configuration, const CiConfig *ci, Run *run);

/* Calls @func for each case of a plain or an aggregated test report. */
void jenkins_report_walk (json_object *report, TestCaseFunc func, gpointer data);
