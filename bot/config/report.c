#include "bot/config/report.h"

#include "bot/util/error.h"

static gboolean
address_check (const char *address, GError **error)
{
  return g_regex_match_simple ("^[^\\s<>,@]+@[^\\s<>,@]+\\z", address, 0, 0)
         || fail (error, "'%s' is not a bare address such as ci@example.com", address);
}

static gboolean
mail_check (gconstpointer values, GError **error)
{
  const MailConfig *mail = values;
  if (mail->url == NULL)
    return mail->to[0] == NULL || fail (error, "'to' needs a 'url', such as smtp://mail.example.com:587");
  if (!g_str_has_prefix (mail->url, "smtp://") && !g_str_has_prefix (mail->url, "smtps://"))
    return fail (error, "url must start with smtp:// or smtps://");
  if (mail->from == NULL || mail->to[0] == NULL)
    return fail (error, "mail needs both 'from' and 'to'");
  for (char **address = mail->to; *address != NULL; address++)
    if (!address_check (*address, error))
      return FALSE;
  return address_check (mail->from, error);
}

static const Setting mail_settings[] = {
  { SETTING (MailConfig, url, SETTING_LOCATION) },
  { SETTING (MailConfig, tls, SETTING_BOOL), .fallback = "true" },
  { SETTING (MailConfig, user, SETTING_TEXT) },
  { SETTING (MailConfig, password_file, SETTING_PATH) },
  { SETTING (MailConfig, password_env, SETTING_TEXT) },
  { SETTING (MailConfig, from, SETTING_TEXT) },
  { SETTING (MailConfig, to, SETTING_TEXTS) },
  { 0 },
};

static const Section mail_section = { mail_settings, sizeof (MailConfig), mail_check };

static gboolean
report_check (gconstpointer values, GError **error)
{
  const ReportConfig *report = values;
  g_autoptr (GTimeZone) zone = g_time_zone_new_identifier (report->time_zone);
  if (zone == NULL)
    return fail (error, "time_zone '%s' is unknown; write it as Europe/Prague or UTC", report->time_zone);
  return g_regex_match_simple ("^([01]?[0-9]|2[0-3]):[0-5][0-9]$", report->time, 0, 0)
         || fail (error, "time '%s' is not on the 24-hour clock; write it as 09:00", report->time);
}

static const Setting settings[] = {
  { SETTING (ReportConfig, day, SETTING_CHOICE),
    CHOICES ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday") },
  { SETTING (ReportConfig, time, SETTING_TEXT), .fallback = "09:00" },
  { SETTING (ReportConfig, time_zone, SETTING_TEXT), .fallback = "UTC" },
  { SETTING (ReportConfig, chat, SETTING_TEXTS) },
  { SETTING (ReportConfig, mail, SETTING_SECTION), .section = &mail_section },
  { SETTING (ReportConfig, bug, SETTING_COUNT) },
  { 0 },
};

const Section report_section = { settings, sizeof (ReportConfig), report_check };
