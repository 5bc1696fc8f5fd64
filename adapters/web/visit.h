/* One request for a page. A page's function gathers its facts from commands and bot/views/, for the template
 * of the same name in templates/web/. */
#pragma once

#include "bot/bot.h"

typedef struct
{
  Bot *bot;
  const char *path;
  const char *name;  /* what the path names, such as 123 in /bug/123 */
  GHashTable *query; /* as in pages.h */
  json_object *view; /* to fill in */
} Visit;

typedef gboolean PageFiller (const Visit *visit, GError **error);

PageFiller overview_page, news_page, review_page, bugs_page, clusters_page, blockers_page;
PageFiller bug_page, cluster_page, suspects_page, subject_runs_page;
PageFiller runs_page, run_page, jobs_page, payloads_page, payload_page;
PageFiller tests_page, test_page;
PageFiller search_page, actions_page, action_page, reports_page, report_page;

/* Puts `location`: the page of what was typed, or else a search for it. */
PageFiller find_page;

/* Put `document`: a report as a file. */
PageFiller report_html_page, report_markdown_page, report_csv_page, report_json_page;

/* A parameter of the query; NULL when it is absent, or an empty field of a form. */
const char *visit_parameter (const Visit *visit, const char *name);

/* Runs a command with pairs of a name and a text, which may be NULL, and puts its result under @key. */
#define visit_call(visit, key, error, command, ...)                                                          \
  visit_call_pairs (visit, key, command, (const char *const[]){ __VA_ARGS__ __VA_OPT__ (, ) NULL }, error)
gboolean visit_call_pairs (const Visit *visit, const char *key, const char *command, const char *const *pairs,
                           GError **error);

/* Takes over a view, puts what the visitor may see of it under @key, and says whether there is one. */
gboolean visit_put (const Visit *visit, const char *key, json_object *value);

/* Cuts the array under @key, which was asked for with one row to spare, to @limit, and puts KEY_cut. */
void visit_cut (const Visit *visit, const char *key, gsize limit);

/* Puts @flag: whether any row under @key has a value in @column, so that an empty column can be left out. */
void visit_put_any (const Visit *visit, const char *flag, const char *key, const char *column);

/* One page of a long list. */
typedef struct
{
  int number; /* from 1 */
  int size;
  int limit; /* how many rows to ask for: those up to this page's end, and one to spare */
  char limit_text[16];
} Paging;

/* Reads the parameter `page`. */
gboolean paging_read (const Visit *visit, int size, Paging *out_paging, GError **error);

/* Cuts the array under @key to the page, and puts KEY_cut and `paging`: {first, last, previous, next}, which
 * are the numbers of its rows and the addresses of its neighbours. */
void paging_apply (const Visit *visit, const Paging *paging, const char *key);
