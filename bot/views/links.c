#include "bot/views/links.h"

#include "bot/ports/store_bugs.h"

void
put_bug_heading (Bot *bot, json_object *object, BugId id)
{
  g_autoptr (Bug) bug = store_bugs_get (bot->store, id, BUG_FIELDS_ONLY, NULL);
  json_put_int (object, "bug", id);
  json_put_string (object, "summary", bug != NULL ? bug->summary : NULL);
  json_put_string (object, "component", bug != NULL ? bug->component : NULL);
  json_put_string (object, "status", bug != NULL ? bug->status : NULL);
  json_put_string (object, "resolution", bug != NULL ? bug->resolution : NULL);
  json_put_bool (object, "open", bug != NULL && bug_is_open (bug));
}

json_object *
link_view (Bot *bot, const Link *link)
{
  json_object *view = link_to_json (link);
  put_bug_heading (bot, view, link->bug);
  /* Even without a quote, so that restricted_filter () knows whose the signature is. */
  json_put_nonzero (view, "quoted_in", link->quoted_in);
  json_put (view, "runner_up", NULL);
  if (link->runner_up != 0)
    {
      json_object *runner_up = json_put_object (view, "runner_up");
      put_bug_heading (bot, runner_up, link->runner_up);
      json_put_real (runner_up, "confidence", link->runner_up_confidence);
    }
  return view;
}
