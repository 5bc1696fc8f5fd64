/* A query's rows as an array of structs. */
#pragma once

#include "db/db.h"

/* Gives a new struct for the current row. */
typedef gpointer (*RowReader) (Query *row);

/* Takes over @query. NULL on an error. */
GPtrArray *db_collect (Query *query, RowReader read, GDestroyNotify free_item, GError **error);
