/* The action queue. */
#include "bot/views/actions.h"
#include "adapters/web/linked_text.h"
#include "adapters/web/visit.h"
#include "bot/util/error.h"

#define PAGE_ROWS 50

static const struct
{
  const char *name;
  const char *const *states;
} lists[] = {
  { "decide", states_to_decide },
  { "queued", (const char *const[]){ "planned", "approved", "sending", NULL } },
  { "sent", (const char *const[]){ "done", NULL } },
  { "stopped", (const char *const[]){ "rejected", "undone", "dropped", NULL } },
};

gboolean
actions_page (const Visit *visit, GError **error)
{
  const char *name = visit_parameter (visit, "list"), *typed = visit_parameter (visit, "before");
  gint64 before = 0;
  if (typed != NULL && !g_ascii_string_to_signed (typed, 10, 1, G_MAXINT64, &before, NULL))
    return fail_with (error, ERROR_USAGE, "'%s' is not an action's number", typed);

  for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
    if (name == NULL || g_str_equal (name, lists[i].name))
      {
        json_put_string (visit->view, "list", lists[i].name);
        json_object *previews = actions_view (visit->bot, lists[i].states, before, PAGE_ROWS + 1, error);
        visit_put (visit, "actions", previews);
        visit_cut (visit, "actions", PAGE_ROWS);
        JSON_FOREACH (preview, previews)
          linked_comment_put (visit->bot, preview);
        return previews != NULL;
      }
  return fail_with (error, ERROR_USAGE, "list is '%s', and must be decide, queued, sent or stopped", name);
}

gboolean
action_page (const Visit *visit, GError **error)
{
  if (!visit_call (visit, "action", error, "actions show", "id", visit->name))
    return FALSE;
  linked_comment_put (visit->bot, json_get (visit->view, "action"));
  return TRUE;
}
