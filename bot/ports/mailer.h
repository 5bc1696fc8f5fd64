/* Sending mail. */
#pragma once

#include "bot/config/config.h"

typedef struct
{
  const char *name; /* of the attached file; NULL for the message's own text */
  const char *type;
  const char *text;
} MailPart;

typedef struct
{
  const char *id; /* the same for a message that is sent again, so that mail programs show it once */
  gint64 time;
  const char *subject;
  const MailPart *parts;
  gsize part_count;
} Mail;

/* Sends @mail to the recipients of `report.mail`. */
gboolean mailer_send (const Config *config, const Mail *mail, GError **error);
