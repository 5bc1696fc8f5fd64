/* What one file or reply says of a payload. */
#pragma once

#include "bot/model/change.h"
#include "bot/model/payload.h"

typedef struct
{
  Payload *payload;
  GPtrArray *images; /* Image: all of them if the payload is complete, else those that the changelog names */

  /* From a changelog. */
  Payload *base;          /* where it starts; NULL when there is none */
  GPtrArray *base_images; /* Image: what the named images were built from there */
  GPtrArray *changes;     /* Change, without commits */
} PayloadRecord;

/* Takes over @payload. */
PayloadRecord *payload_record_new (Payload *payload);
void payload_record_free (PayloadRecord *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PayloadRecord, payload_record_free)
