#include "bot/collect/backfill.h"
#include "bot/ports/store_service.h"

gboolean
history_is_settled (Bot *bot, gboolean *out_settled, GError **error)
{
  gboolean backfilling = FALSE;
  for (guint i = 0; i < bot->config->ci->len && !backfilling; i++)
    if (!store_source_is_backfilling (bot->store, ((const CiConfig *)bot->config->ci->pdata[i])->name,
                                      &backfilling, error))
      return FALSE;
  *out_settled = !backfilling;
  return TRUE;
}
