/* Calls to Bugzilla's REST API, and the parts of the Tracker that are built on them. */
#pragma once

#include "adapters/http/client.h"
#include "bot/ports/tracker.h"

/* Bugzilla's error codes. The HTTP status says little: 401 is seldom a bad key, and 200 can be a crash. */
enum
{
  CODE_UNKNOWN_OBJECT = 51,
  CODE_BAD_ALIAS = 100,
  CODE_NO_SUCH_BUG = 101,
  CODE_HIDDEN_BUG = 102,
  CODE_ALIAS_TAKEN = 103,
  CODE_ACCOUNT_DISABLED = 301,
  CODE_BAD_KEY = 306,
  CODE_LOGIN_REQUIRED = 410,
  CODE_SERVER_CRASHED = 100500,
};

typedef struct
{
  Tracker tracker;
  const TrackerConfig *config;
  HttpClient *client;
  char *api_key;     /* NULL for anonymous reading */
  gboolean is_paced; /* the server limits how fast bugs and comments are read */

  /* About the last call. */
  gint64 code;          /* Bugzilla's, or 0 */
  WriteOutcome outcome; /* what it means, had it been a write */
} Bugzilla;

/* Calls /rest/@path, which may have a query. Gives the answer only if it is a JSON object that is no error
 * and has the member @expected; with a NULL @expected, any JSON. @label names the call in errors. @body may
 * be NULL. */
json_object *bugzilla_call (Bugzilla *self, const char *method, const char *path, json_object *body,
                            const char *expected, const char *label, GError **error);

#define bugzilla_get(self, path, expected, label, error)                                                     \
  bugzilla_call (self, "GET", path, NULL, expected, label, error)

/* Mozilla's line of Bugzilla renders Markdown, and limits anonymous reading. */
gboolean bugzilla_is_mozilla (Bugzilla *self, gboolean *out_mozilla, GError **error);

/* As a comment's first line, this is all that keeps Mozilla's server from rendering it. */
#define MARKDOWN_OFF "#[markdown(off)]\n"

/* Says in the request's @body what becomes of @bug's QA contact when it moves to @component. */
gboolean bugzilla_put_qa_contact (Bugzilla *self, json_object *body, const Bug *bug, const char *component,
                                  GError **error);

/* See bot/ports/tracker.h. */
gboolean bugzilla_log_in (Tracker *tracker, GError **error);
gboolean bugzilla_read_time (Tracker *tracker, gint64 *out_time, GError **error);
Site *bugzilla_discover (Tracker *tracker, GError **error);
GPtrArray *bugzilla_search (Tracker *tracker, const TrackerQuery *query, BugId after, GError **error);
gboolean bugzilla_read_details (Tracker *tracker, GPtrArray *bugs, GError **error);
Bug *bugzilla_read_bug (Tracker *tracker, BugId id, GError **error);
gboolean bugzilla_find_filed (Tracker *tracker, const char *token, BugId *out_id, gboolean *out_hidden,
                              GError **error);
WriteOutcome bugzilla_write (Tracker *tracker, const TrackerWrite *write, TrackerReceipt *out_receipt,
                             GError **error);
