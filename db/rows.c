#include "db/rows.h"

GPtrArray *
db_collect (Query *query, RowReader read, GDestroyNotify free_item, GError **error)
{
  g_autoptr (Query) owned = query;
  g_autoptr (GPtrArray) items = g_ptr_array_new_with_free_func (free_item);
  while (db_next (owned))
    g_ptr_array_add (items, read (owned));
  return db_finish (owned, error) ? g_steal_pointer (&items) : NULL;
}
