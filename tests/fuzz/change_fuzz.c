/* Commit messages, and what people type to name a change. */
#include "bot/model/change.h"
#include "bot/model/payload.h"

int LLVMFuzzerTestOneInput (const guint8 *data, size_t size);

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  g_autofree char *text = g_strdup_printf ("%.*s", (int)size, size > 0 ? (const char *)data : "");
  g_autoptr (Change) change = change_from_message ("https://git.example.com/org/name", "abcdef0", text);
  g_autoptr (Change) later = change_from_message (change->repository, "1234567", text);
  change_add_member (later, "2345678", text);
  change_reverts (later, change);
  g_assert (!change_reverts (change, change));
  g_assert (g_utf8_validate (change->title, -1, NULL));
  json_object_put (change_to_json (change));

  g_autoptr (ChangeRef) ref = change_ref_parse (text, NULL);
  g_assert (ref == NULL || (ref->pr > 0) != commit_id_is_valid (ref->commit));

  g_autofree char *url = repository_url_normalize (text);
  g_assert (g_str_has_suffix (url, repository_name (url)));
  payload_free (payload_new (text, "source"));
  return 0;
}
