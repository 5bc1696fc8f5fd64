#include "bot/match/bugs/index.h"

#include "bot/match/bugs/passage.h"
#include "bot/match/bugs/profile.h"
#include "bot/ports/store_bug_index.h"
#include "bot/ports/store_bugs.h"
#include "bot/text/keys.h"
#include "bot/text/normalise.h"

#define KEY_VERSION "match.index_version"

/* Bugs in one transaction. */
#define BATCH 100

/* A bug that is ready to be stored. Its terms are NULL if its text is as it was. */
typedef struct
{
  IndexedBug bug;
  gint64 revision;
  gint64 digest;
  GArray *terms;
  GPtrArray *searches;
} Entry;

static void
entry_clear (gpointer data)
{
  Entry *entry = data;
  g_clear_pointer (&entry->terms, g_array_unref);
  g_clear_pointer (&entry->searches, g_ptr_array_unref);
}

static gint64
digest_text (const Bug *bug)
{
  gint64 digest = digest_pair (bug->accessible, digest_line (bug->summary));
  for (guint i = 0; i < bug->comments->len; i++)
    {
      const BugComment *comment = bug->comments->pdata[i];
      if (!comment->by_bot)
        digest = digest_pair (digest_pair (digest, comment->number), digest_line (comment->text));
    }
  return digest;
}

static void
add_keys (const Fault *fault, GArray *terms)
{
  Term values = values_key (fault_cause (fault));
  if (values != 0)
    g_array_append_val (terms, values);
  g_autoptr (GArray) keys = fault_keys (fault);
  for (guint i = 1; i < fault->statements->len; i++)
    statement_keys (statement_at (fault, i), keys);
  for (guint i = 0; i < keys->len; i++)
    g_array_append_vals (terms, &(Term){ g_array_index (keys, gint64, i) }, 1);
}

static void
read_text (Entry *entry, const Bug *bug)
{
  g_autoptr (GPtrArray) passages = g_ptr_array_new_with_free_func ((GDestroyNotify)passage_free);
  passages_read (bug, 0, NULL, NULL, passages);
  entry->terms = g_array_new (FALSE, FALSE, sizeof (Term));
  entry->searches = g_ptr_array_new_with_free_func ((GDestroyNotify)search_link_free);
  entry->bug.lines = bug->accessible;
  for (guint i = 0; i < passages->len; i++)
    {
      Passage *passage = passages->pdata[i];
      entry->bug.lines += passage->lines->len;
      for (guint k = 0; k < passage->lines->len; k++)
        profile_list_terms (line_at (passage->lines, k), entry->terms);
      for (guint k = 0; k < passage->faults->len; k++)
        add_keys (passage->faults->pdata[k], entry->terms);
      while (passage->searches->len > 0)
        g_ptr_array_add (entry->searches, g_ptr_array_steal_index (passage->searches, 0));
    }
  terms_sort (entry->terms);
}

static gboolean
prepare (Store *store, BugId id, GArray *entries, GError **error)
{
  gint64 indexed = 0;
  g_autoptr (Bug) bug = store_bugs_get (store, id, BUG_WITH_COMMENTS, error);
  if (bug == NULL || !store_bug_index_digest (store, id, &indexed, error))
    return FALSE;

  Entry entry = { { id, bug->state == BUG_DUPLICATE ? bug->dupe_of : 0, bug->clone_of, bug->created,
                    bug_is_open (bug) ? 0 : MAX (bug->state_since, 1), -1 },
                  bug->revision,
                  digest_text (bug) };
  if (entry.digest != indexed)
    read_text (&entry, bug);
  g_array_append_val (entries, entry);
  return TRUE;
}

/* A bug that changed while it was being read would move the cursor past those that changed before it, so it
 * waits for its turn. */
static gboolean
store_entries (Store *store, GArray *entries, GError **error)
{
  g_autoptr (Transaction) transaction = store_begin (store, error);
  g_autoptr (GArray) stale = transaction != NULL ? store_bug_index_stale (store, BATCH, error) : NULL;
  if (stale == NULL)
    return FALSE;
  for (guint i = 0; i < MIN (entries->len, stale->len); i++)
    {
      const Entry *entry = &g_array_index (entries, Entry, i);
      if (entry->bug.id != g_array_index (stale, BugId, i))
        break;
      if (entry->terms != NULL
          && !store_bug_index_put_text (store, entry->bug.id, entry->digest, entry->terms, entry->searches,
                                        error))
        return FALSE;
      if (!store_bug_index_put (store, &entry->bug, entry->revision, error))
        return FALSE;
    }
  return store_commit (transaction, error);
}

static gboolean
follow_version (Store *store, GError **error)
{
  gint64 version = 0;
  if (!store_number_get (store, KEY_VERSION, &version, error))
    return FALSE;
  if (version == TEXT_VERSION)
    return TRUE;
  g_autoptr (Transaction) transaction = store_begin (store, error);
  return transaction != NULL && store_bug_index_clear (store, error)
         && store_number_set (store, KEY_VERSION, TEXT_VERSION, error) && store_commit (transaction, error);
}

gboolean
bug_index_update (Bot *bot, GError **error)
{
  if (!follow_version (bot->store, error))
    return FALSE;
  while (!g_cancellable_set_error_if_cancelled (bot->cancellable, error))
    {
      g_autoptr (GArray) stale = store_bug_index_stale (bot->store, BATCH, error);
      if (stale == NULL || stale->len == 0)
        return stale != NULL;

      g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (Entry));
      g_array_set_clear_func (entries, entry_clear);
      for (guint i = 0; i < stale->len; i++)
        if (!prepare (bot->store, g_array_index (stale, BugId, i), entries, error))
          return FALSE;
      if (!store_entries (bot->store, entries, error))
        return FALSE;
    }
  return FALSE;
}
