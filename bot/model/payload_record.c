#include "bot/model/payload_record.h"

static void
check_clear (gpointer data)
{
  PayloadCheck *check = data;
  g_free (check->name);
  g_free (check->state);
  g_free (check->url);
}

GArray *
payload_checks_new (void)
{
  GArray *checks = g_array_new (FALSE, FALSE, sizeof (PayloadCheck));
  g_array_set_clear_func (checks, check_clear);
  return checks;
}

PayloadRecord *
payload_record_new (Payload *payload)
{
  PayloadRecord *record = g_new0 (PayloadRecord, 1);
  record->payload = payload;
  record->checks = payload_checks_new ();
  record->images = g_ptr_array_new_with_free_func ((GDestroyNotify)image_free);
  record->base_images = g_ptr_array_new_with_free_func ((GDestroyNotify)image_free);
  record->changes = g_ptr_array_new_with_free_func ((GDestroyNotify)change_free);
  return record;
}

void
payload_record_free (PayloadRecord *record)
{
  payload_free (record->payload);
  payload_free (record->base);
  g_array_unref (record->checks);
  g_ptr_array_unref (record->images);
  g_ptr_array_unref (record->base_images);
  g_ptr_array_unref (record->changes);
  g_free (record);
}
