/* A view gathers the facts of one page, for the template of the same name in templates/web/. */
#pragma once

#include "bot/bot.h"

typedef struct
{
  Bot *bot;
  const char *name;  /* what the path names, such as 123 in /bug/123 */
  GHashTable *query; /* as in pages.h */
  json_object *view; /* to fill in */
} Visit;

typedef gboolean View (const Visit *visit, GError **error);

View overview_view, bugs_view, clusters_view, blockers_view;
View bug_view, cluster_view, suspects_view, subject_runs_view;
View runs_view, run_view, jobs_view, payloads_view, payload_view;
View search_view, actions_view, action_view, reports_view, report_view;

/* Puts `location`: the page of the bug, cluster, run or payload that was typed, or else a search for it. */
View find_view;

/* Put `document`: a report as a file. */
View report_html_view, report_markdown_view, report_csv_view, report_json_view;

/* A parameter of the query; NULL when it is absent, or an empty field of a form. */
const char *visit_parameter (const Visit *visit, const char *name);

/* Runs a command with pairs of a name and a text, which may be NULL, and puts its result under @key. */
#define visit_call(visit, key, error, command, ...)                                                          \
  visit_call_pairs (visit, key, command, (const char *const[]){ __VA_ARGS__ __VA_OPT__ (, ) NULL }, error)
gboolean visit_call_pairs (const Visit *visit, const char *key, const char *command, const char *const *pairs,
                           GError **error);

/* Takes over @value, and says whether there is one. */
gboolean visit_put (const Visit *visit, const char *key, json_object *value);

/* Cuts the array under @key, which was asked for with one row to spare, to @limit, and puts KEY_cut. */
void visit_cut (const Visit *visit, const char *key, gsize limit);

/* The states in which an action waits for a person. */
extern const char *const states_to_decide[];

/* Up to @limit of the newest actions in @states that may be shown, as `actions show` gives them. */
json_object *actions_preview (Bot *bot, const char *const *states, gint64 before, gsize limit,
                              GError **error);
