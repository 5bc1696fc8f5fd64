/* db/migrations/NNN_name.sql takes the schema to version NNN, which SQLite keeps as user_version. */
#include "bot/util/error.h"
#include "bot/util/resource.h"
#include "db/connection.h"

#define FOLDER "db/migrations"
#define APPLICATION_ID 0x72676274 /* "rgbt" */

static gint64
migration_version (const char *name)
{
  return g_ascii_strtoll (name, NULL, 10);
}

static gint64
newest_version (void)
{
  g_auto (GStrv) names = resource_list (FOLDER);
  return migration_version (names[g_strv_length (names) - 1]);
}

gboolean
migrations_check (Store *store, gint64 *out_version, GError **error)
{
  g_autoptr (Query) query =
      db_query (store, "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_schema)"
                       " FROM pragma_user_version, pragma_application_id");
  if (!db_next (query))
    return db_finish (query, error);

  *out_version = db_int (query, 0);
  if (db_int (query, 1) != APPLICATION_ID && db_int (query, 2) > 0)
    return fail (error, "%s is another program's database; choose another state_dir", store->path);
  if (*out_version > newest_version ())
    return fail (error,
                 "%s was written by a newer regbot (schema %" G_GINT64_FORMAT
                 "; this one knows %" G_GINT64_FORMAT
                 ") and was left as it is; upgrade regbot, or restore a backup",
                 store->path, *out_version, newest_version ());
  return TRUE;
}

gboolean
migrations_apply (Store *store, gint64 from_version, GError **error)
{
  if (from_version == newest_version ())
    return TRUE;

  /* Checked again under the lock, since another process may have migrated meanwhile. */
  g_autoptr (Transaction) transaction = store_begin (store, error);
  if (transaction == NULL || !migrations_check (store, &from_version, error))
    return FALSE;

  /* What is deleted or rewritten may hold secrets, and must not linger in free pages. */
  if (!db_script (store, "PRAGMA secure_delete = ON", error))
    return FALSE;

  gboolean redacts = FALSE;
  g_auto (GStrv) names = resource_list (FOLDER);
  for (char **name = names; *name != NULL; name++)
    {
      g_autofree char *path = g_build_filename (FOLDER, *name, NULL);
      redacts |= migration_version (*name) > from_version && g_str_has_suffix (*name, "_redact.sql");
      if (migration_version (*name) > from_version && !db_script (store, resource_get (path), error))
        {
          g_prefix_error (error, "migration %s failed, and nothing was changed: ", *name);
          return FALSE;
        }
    }

  if (redacts && !migrations_redact (store, error))
    {
      g_prefix_error (error, "redacting the stored text failed, and nothing was changed: ");
      return FALSE;
    }

  g_autofree char *stamp =
      g_strdup_printf ("PRAGMA application_id = %d; PRAGMA user_version = %" G_GINT64_FORMAT, APPLICATION_ID,
                       newest_version ());
  return db_script (store, stamp, error) && store_commit (transaction, error)
         && (from_version == 0 || db_script (store, "PRAGMA wal_checkpoint (TRUNCATE)", error));
}
