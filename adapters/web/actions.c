/* The action queue. */
#include "adapters/web/views.h"
#include "bot/commands/command.h"
#include "bot/ports/store_overview.h"
#include "bot/util/error.h"

#define PAGE_ROWS 50

const char *const states_to_decide[] = { "proposed", "held", "failed", NULL };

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

/* One that touches a restricted bug is not found, and is left out. */
static gboolean
preview_append (Bot *bot, json_object *previews, gint64 id, GError **error)
{
  g_autoptr (GError) problem = NULL;
  g_autoptr (json_object) args = json_object_new_object ();
  json_put_int (args, "id", id);
  json_object *preview = command_call ("actions show", bot, args, &problem);
  if (preview != NULL)
    json_append (previews, preview);
  if (preview != NULL || error_is (problem, ERROR_NOT_FOUND))
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&problem));
  return FALSE;
}

json_object *
actions_preview (Bot *bot, const char *const *states, gint64 before, gsize limit, GError **error)
{
  g_autoptr (json_object) names = json_object_new_array (), previews = json_object_new_array ();
  for (; *states != NULL; states++)
    json_append_string (names, *states);

  for (gboolean more = TRUE; more && json_length (previews) < limit;)
    {
      gsize wanted = limit - json_length (previews);
      g_autoptr (GArray) ids = store_action_ids (bot->store, names, before, (int)wanted, error);
      if (ids == NULL)
        return NULL;
      for (guint i = 0; i < ids->len; i++)
        {
          before = g_array_index (ids, gint64, i);
          if (!preview_append (bot, previews, before, error))
            return NULL;
        }
      more = ids->len == wanted;
    }
  return g_steal_pointer (&previews);
}

gboolean
actions_view (const Visit *visit, GError **error)
{
  const char *name = visit_parameter (visit, "list"), *typed = visit_parameter (visit, "before");
  gint64 before = 0;
  if (typed != NULL && !g_ascii_string_to_signed (typed, 10, 1, G_MAXINT64, &before, NULL))
    return fail_with (error, ERROR_USAGE, "'%s' is not an action's number", typed);

  for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
    if (name == NULL || g_str_equal (name, lists[i].name))
      {
        json_put_string (visit->view, "list", lists[i].name);
        json_object *previews = actions_preview (visit->bot, lists[i].states, before, PAGE_ROWS + 1, error);
        json_put (visit->view, "actions", previews);
        visit_cut (visit, "actions", PAGE_ROWS);
        return previews != NULL;
      }
  return fail_with (error, ERROR_USAGE, "list is '%s', and must be decide, queued, sent or stopped", name);
}

gboolean
action_view (const Visit *visit, GError **error)
{
  return visit_call (visit, "action", error, "actions show", "id", visit->name);
}
