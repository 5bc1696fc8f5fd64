#include "bot/model/payload.h"
#include "bot/model/run.h"
#include "bot/ports/store_project.h"
#include "db/db.h"

/* One tally stands for each job. */
gboolean
store_project_traits (Store *store, ProjectTraits *out_traits, GError **error)
{
  ProjectTraits traits = { 0 };
  g_autoptr (Query) query = db_query (
      store,
      "SELECT nullif (t.payload, ''), j.variants ->> ?, nullif (t.from_payload, '')"
      " FROM tally_jobs j CROSS JOIN tallies t ON t.id ="
      "  (SELECT id FROM tallies WHERE job = j.id ORDER BY payload DESC, from_payload DESC LIMIT 1)",
      DB_TEXT (VARIANT_UPGRADE));
  while (!(traits.has_payloads && traits.has_upgrades) && db_next (query))
    {
      const char *payload = db_text (query, 0);
      traits.has_payloads |= payload != NULL && !commit_id_is_valid (payload);
      traits.has_upgrades |= is_upgrade (db_text (query, 1), db_text (query, 2));
    }
  *out_traits = traits;
  return db_finish (query, error);
}
