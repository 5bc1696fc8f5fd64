/* What one file or reply says of a payload. */
#pragma once

#include "bot/model/change.h"
#include "bot/model/payload.h"

/* A job that a payload is accepted or rejected by, as its source reports it. */
typedef struct
{
  char *name;  /* the source's own, which need not be the CI system's */
  char *state; /* in lower case: succeeded, failed or pending */
  char *url;   /* of its latest attempt, or NULL */
  int retries;
  gboolean blocking; /* or else it only informs */
} PayloadCheck;

/* An empty array of PayloadCheck. */
GArray *payload_checks_new (void);

typedef struct
{
  Payload *payload;
  GArray *checks;    /* PayloadCheck; empty when the document has none */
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
