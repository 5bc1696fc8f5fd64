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
  char *const *recipients; /* all or some of `report.mail.to` */
} Mail;

/* Sends @mail through the server of `report.mail`, and succeeds if any recipient is accepted. Each that is
 * not is added to the array @refusals as {address, reply, temporary}. ERROR_UNCONFIRMED if the server took
 * the whole message and did not answer. */
gboolean mailer_send (const Config *config, const Mail *mail, json_object *refusals, GError **error);
