/* The database. A Store is one connection, for one thread; the store_*.h headers hold its topics. */
#pragma once

#include "bot/util/json.h"

typedef struct Store Store;
typedef struct Transaction Transaction;

/* Opens the database in @state_dir, creating or migrating it. One from a newer release is refused untouched.
 */
Store *store_open (const char *state_dir, GError **error);
void store_close (Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Store, store_close)

/* Takes the write lock, so keep it short. Transactions nest. One that is freed uncommitted is rolled back:
 *
 *   g_autoptr (Transaction) transaction = store_begin (store, error);
 *   return transaction != NULL && write_something (store, error) && store_commit (transaction, error); */
Transaction *store_begin (Store *store, GError **error);
gboolean store_commit (Transaction *transaction, GError **error);
void transaction_free (Transaction *transaction);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Transaction, transaction_free)

/* Small named values, such as cursors. An unset one reads as NULL or 0; the caller frees the text. */
gboolean store_value_get (Store *store, const char *key, char **out_value, GError **error);
gboolean store_value_set (Store *store, const char *key, const char *value, GError **error);
gboolean store_number_get (Store *store, const char *key, gint64 *out_value, GError **error);
gboolean store_number_set (Store *store, const char *key, gint64 value, GError **error);

/* Writes a consistent copy of the live database to the new file @path. */
gboolean store_backup (Store *store, const char *path, GError **error);

/* Reads the whole database and fails if it is damaged. */
gboolean store_check (Store *store, GError **error);

/* Whether a check or any query of this process has found the database damaged. */
gboolean store_damage_was_seen (void);
