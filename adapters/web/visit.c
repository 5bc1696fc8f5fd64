#include "adapters/web/visit.h"

#include "adapters/web/address.h"
#include "bot/commands/command.h"
#include "bot/util/error.h"
#include "bot/views/restricted.h"

/* A page costs as much as all before it. */
#define MAX_PAGES 100

const char *
visit_parameter (const Visit *visit, const char *name)
{
  const char *value = g_hash_table_lookup (visit->query, name);
  return value != NULL && *value != '\0' ? value : NULL;
}

gboolean
visit_put (const Visit *visit, const char *key, json_object *value)
{
  json_put (visit->view, key, restricted_filter (visit->bot, value));
  return value != NULL;
}

gboolean
visit_call_pairs (const Visit *visit, const char *key, const char *command, const char *const *pairs,
                  GError **error)
{
  g_autoptr (json_object) args = json_object_new_object ();
  for (; pairs[0] != NULL; pairs += 2)
    json_put_string (args, pairs[0], pairs[1]);
  json_object *result = command_call (command, visit->bot, args, error);
  json_put (visit->view, key, result);
  return result != NULL;
}

void
visit_cut (const Visit *visit, const char *key, gsize limit)
{
  json_object *rows = json_get (visit->view, key);
  g_autofree char *flag = g_strconcat (key, "_cut", NULL);
  json_put_bool (visit->view, flag, json_length (rows) > limit);
  json_truncate (rows, limit);
}

void
visit_put_any (const Visit *visit, const char *flag, const char *key, const char *column)
{
  gboolean any = FALSE;
  JSON_FOREACH (row, json_get (visit->view, key))
    any |= json_object_get_boolean (json_get (row, column));
  json_put_bool (visit->view, flag, any);
}

gboolean
paging_read (const Visit *visit, int size, Paging *out_paging, GError **error)
{
  const char *typed = visit_parameter (visit, "page");
  gint64 number = 1;
  if (typed != NULL && !g_ascii_string_to_signed (typed, 10, 1, MAX_PAGES, &number, NULL))
    return fail_with (error, ERROR_USAGE, "page is '%s', and must be from 1 to %d", typed, MAX_PAGES);
  *out_paging = (Paging){ (int)number, size, (int)number * size + 1 };
  g_snprintf (out_paging->limit_text, sizeof out_paging->limit_text, "%d", out_paging->limit);
  return TRUE;
}

static void
put_page_address (const Visit *visit, json_object *links, const char *key, int number)
{
  g_autofree char *typed = g_strdup_printf ("%d", number);
  g_autofree char *address = address_with (visit->path, visit->query, "page", typed, NULL);
  json_put_string (links, key, address);
}

void
paging_apply (const Visit *visit, const Paging *paging, const char *key)
{
  json_object *rows = json_get (visit->view, key);
  gsize earlier = MIN (json_length (rows), (gsize)(paging->number - 1) * paging->size);
  if (earlier > 0)
    json_object_array_del_idx (rows, 0, earlier);
  gboolean has_more = json_length (rows) > (gsize)paging->size;
  visit_cut (visit, key, paging->size);
  if (paging->number == 1 && !has_more)
    return;

  json_object *links = json_put_object (visit->view, "paging");
  json_put_int (links, "first", (gint64)earlier + 1);
  json_put_int (links, "last", json_length (rows) > 0 ? (gint64)(earlier + json_length (rows)) : 0);
  if (paging->number > 1)
    put_page_address (visit, links, "previous", paging->number - 1);
  if (has_more && paging->number < MAX_PAGES)
    put_page_address (visit, links, "next", paging->number + 1);
}
