/* The mailer, on libcurl's SMTP. */
#include "bot/ports/input.h"
#include "bot/ports/mailer.h"
#include "bot/util/error.h"
#include "bot/util/text.h"

#include <curl/curl.h>
#include <gio/gio.h>

typedef struct curl_slist MailLines;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MailLines, curl_slist_free_all)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (CURL, curl_easy_cleanup)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (curl_mime, curl_mime_free)

static MailLines *
header_add (MailLines *headers, const char *name, const char *value)
{
  g_autofree char *line = text_one_line (value);
  g_autofree char *encoded = g_base64_encode ((const guchar *)line, strlen (line));
  g_autofree char *header = g_str_is_ascii (line) ? g_strdup_printf ("%s: %s", name, line)
                                                  : g_strdup_printf ("%s: =?UTF-8?B?%s?=", name, encoded);
  return curl_slist_append (headers, header);
}

static MailLines *
headers_new (const MailConfig *config, const Mail *mail)
{
  g_autoptr (GDateTime) time = g_date_time_new_from_unix_utc (mail->time);
  g_autofree char *date = g_date_time_format (time, "%a, %d %b %Y %T +0000");
  g_autofree char *to = g_strjoinv (", ", config->to);
  g_autofree char *id = g_strdup_printf ("<%s.%s>", mail->id, config->from);
  MailLines *headers = header_add (NULL, "Date", date);
  headers = header_add (headers, "From", config->from);
  headers = header_add (headers, "To", to);
  headers = header_add (headers, "Subject", mail->subject);
  headers = header_add (headers, "Message-ID", id);
  return header_add (headers, "Auto-Submitted", "auto-generated");
}

static curl_mime *
body_new (CURL *curl, const Mail *mail)
{
  curl_mime *body = curl_mime_init (curl);
  for (gsize i = 0; i < mail->part_count; i++)
    {
      curl_mimepart *part = curl_mime_addpart (body);
      g_autofree char *type = g_strconcat (mail->parts[i].type, "; charset=utf-8", NULL);
      curl_mime_data (part, mail->parts[i].text, CURL_ZERO_TERMINATED);
      curl_mime_type (part, type);
      curl_mime_filename (part, mail->parts[i].name);
      curl_mime_encoder (part, "base64");
    }
  return body;
}

static int
is_cancelled (G_GNUC_UNUSED void *data, G_GNUC_UNUSED curl_off_t to_receive,
              G_GNUC_UNUSED curl_off_t received, G_GNUC_UNUSED curl_off_t to_send,
              G_GNUC_UNUSED curl_off_t sent)
{
  return g_cancellable_is_cancelled (g_cancellable_get_current ());
}

/* libcurl says neither who was refused nor how far a failed message came, so this follows its dialogue. */
typedef struct
{
  char *const *next_recipient;
  const char *asked_about; /* the recipient whose answer is due, or NULL */
  json_object *refusals;
  gboolean awaits_receipt; /* the whole message is out, and no answer has come */
} Dialogue;

static void
reply_note (Dialogue *dialogue, const char *reply)
{
  dialogue->awaits_receipt = FALSE;
  if (dialogue->asked_about != NULL && *reply != '2')
    {
      g_autofree char *valid = g_utf8_make_valid (reply, -1);
      g_autofree char *line = text_one_line (valid);
      json_object *refusal = json_append_object (dialogue->refusals);
      json_put_string (refusal, "address", dialogue->asked_about);
      json_put_string (refusal, "reply", g_strstrip (line));
      json_put_bool (refusal, "temporary", *reply == '4');
    }
  dialogue->asked_about = NULL;
}

static int
dialogue_follow (G_GNUC_UNUSED CURL *curl, curl_infotype kind, char *data, size_t size, void *user_data)
{
  Dialogue *dialogue = user_data;
  g_autofree char *text = g_strndup (data, size);
  if (kind == CURLINFO_HEADER_OUT && g_str_has_prefix (text, "RCPT TO:") && *dialogue->next_recipient != NULL)
    dialogue->asked_about = *dialogue->next_recipient++;
  else if (kind == CURLINFO_HEADER_IN)
    reply_note (dialogue, text);
  else if (kind == CURLINFO_DATA_OUT) /* the last MIME boundary; only newer versions show the dot after it */
    dialogue->awaits_receipt = g_str_has_suffix (text, "--\r\n") || g_str_has_suffix (text, "\n.\r\n");
  return 0;
}

gboolean
mailer_send (const Config *config, const Mail *mail, json_object *refusals, GError **error)
{
  const MailConfig *server = &config->report.mail;
  g_autofree char *password = server->user
                                  ? input_read_secret ("report.mail.password_file", server->password_file,
                                                       server->password_env, error)
                                  : NULL;
  if (server->user != NULL && password == NULL)
    return FALSE;

  g_autoptr (MailLines) headers = headers_new (server, mail);
  g_autoptr (MailLines) recipients = NULL;
  for (char *const *address = mail->recipients; *address != NULL; address++)
    recipients = curl_slist_append (recipients, *address);

  char cause[CURL_ERROR_SIZE] = "";
  Dialogue dialogue = { mail->recipients, .refusals = refusals };
  g_autoptr (CURL) curl = curl_easy_init ();
  g_autoptr (curl_mime) body = body_new (curl, mail);
  curl_easy_setopt (curl, CURLOPT_URL, server->url);
  curl_easy_setopt (curl, CURLOPT_PROXY, "");
  curl_easy_setopt (curl, CURLOPT_USE_SSL, (long)(server->tls ? CURLUSESSL_ALL : CURLUSESSL_NONE));
  if (config->network.ca_file != NULL)
    curl_easy_setopt (curl, CURLOPT_CAINFO, config->network.ca_file);
  curl_easy_setopt (curl, CURLOPT_USERNAME, server->user);
  curl_easy_setopt (curl, CURLOPT_PASSWORD, password);
  curl_easy_setopt (curl, CURLOPT_MAIL_FROM, server->from);
  curl_easy_setopt (curl, CURLOPT_MAIL_RCPT, recipients);
  curl_easy_setopt (curl, CURLOPT_MAIL_RCPT_ALLLOWFAILS, 1L); /* as libcurl before 8.2 spells it */
  curl_easy_setopt (curl, CURLOPT_VERBOSE, 1L);
  curl_easy_setopt (curl, CURLOPT_DEBUGFUNCTION, dialogue_follow);
  curl_easy_setopt (curl, CURLOPT_DEBUGDATA, &dialogue);
  curl_easy_setopt (curl, CURLOPT_HTTPHEADER, headers);
  curl_easy_setopt (curl, CURLOPT_MIMEPOST, body);
  curl_easy_setopt (curl, CURLOPT_TIMEOUT, (long)config->network.timeout);
  curl_easy_setopt (curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt (curl, CURLOPT_NOPROGRESS, 0L);
  curl_easy_setopt (curl, CURLOPT_XFERINFOFUNCTION, is_cancelled);
  curl_easy_setopt (curl, CURLOPT_ERRORBUFFER, cause);
  CURLcode status = curl_easy_perform (curl);
  return status == CURLE_OK
         || fail_with (error, dialogue.awaits_receipt ? ERROR_UNCONFIRMED : ERROR_TEMPORARY,
                       "the mail server: %s", *cause != '\0' ? cause : curl_easy_strerror (status));
}
