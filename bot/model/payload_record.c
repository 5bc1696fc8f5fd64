#include "bot/model/payload_record.h"

PayloadRecord *
payload_record_new (Payload *payload)
{
  PayloadRecord *record = g_new0 (PayloadRecord, 1);
  record->payload = payload;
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
  g_ptr_array_unref (record->images);
  g_ptr_array_unref (record->base_images);
  g_ptr_array_unref (record->changes);
  g_free (record);
}
