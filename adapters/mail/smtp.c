/* The mailer, on libcurl's SMTP. */
#include "bot/ports/input.h"
#include "bot/ports/mailer.h"
#include "bot/util/error.h"
#include "bot/util/text.h"

#include <curl/curl.h>
#include <gio/gio.h>

typedef struct curl_slist Lines;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Lines, curl_slist_free_all)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (CURL, curl_easy_cleanup)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (curl_mime, curl_mime_free)

static Lines *
header_add (Lines *headers, const char *name, const char *value)
{
  g_autofree char *line = text_one_line (value);
  g_autofree char *encoded = g_base64_encode ((const guchar *)line, strlen (line));
  g_autofree char *header = g_str_is_ascii (line) ? g_strdup_printf ("%s: %s", name, line)
                                                  : g_strdup_printf ("%s: =?UTF-8?B?%s?=", name, encoded);
  return curl_slist_append (headers, header);
}

static Lines *
headers_new (const MailConfig *config, const Mail *mail)
{
  g_autoptr (GDateTime) time = g_date_time_new_from_unix_utc (mail->time);
  g_autofree char *date = g_date_time_format (time, "%a, %d %b %Y %T +0000");
  g_autofree char *to = g_strjoinv (", ", config->to);
  g_autofree char *id = g_strdup_printf ("<%s.%s>", mail->id, config->from);
  Lines *headers = header_add (NULL, "Date", date);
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

gboolean
mailer_send (const Config *config, const Mail *mail, GError **error)
{
  const MailConfig *server = &config->report.mail;
  g_autofree char *password = server->user
                                  ? input_read_secret ("report.mail.password_file", server->password_file,
                                                       server->password_env, error)
                                  : NULL;
  if (server->user != NULL && password == NULL)
    return FALSE;

  g_autoptr (Lines) headers = headers_new (server, mail);
  g_autoptr (Lines) recipients = NULL;
  for (char **address = server->to; *address != NULL; address++)
    recipients = curl_slist_append (recipients, *address);

  char cause[CURL_ERROR_SIZE] = "";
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
  curl_easy_setopt (curl, CURLOPT_HTTPHEADER, headers);
  curl_easy_setopt (curl, CURLOPT_MIMEPOST, body);
  curl_easy_setopt (curl, CURLOPT_TIMEOUT, (long)config->network.timeout);
  curl_easy_setopt (curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt (curl, CURLOPT_NOPROGRESS, 0L);
  curl_easy_setopt (curl, CURLOPT_XFERINFOFUNCTION, is_cancelled);
  curl_easy_setopt (curl, CURLOPT_ERRORBUFFER, cause);
  CURLcode status = curl_easy_perform (curl);
  return status == CURLE_OK
         || fail_with (error, ERROR_TEMPORARY, "the mail server: %s",
                       *cause != '\0' ? cause : curl_easy_strerror (status));
}
