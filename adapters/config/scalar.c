#include "adapters/config/scalar.h"

#include "bot/util/clock.h"
#include "bot/util/error.h"

#include <math.h>

static int
word_index (const char *const *words, const char *text)
{
  for (int i = 0; words[i] != NULL; i++)
    if (g_ascii_strcasecmp (words[i], text) == 0)
      return i;
  return -1;
}

static gboolean
choice_read (const char *const *choices, const char *text, int *out_index, GError **error)
{
  *out_index = word_index (choices, text);
  g_autofree char *all = g_strjoinv (", ", (char **)choices);
  return *out_index >= 0 || fail (error, "'%s' is not one of: %s", text, all);
}

static gboolean
bool_read (const char *text, gboolean *out_value, GError **error)
{
  int index = word_index ((const char *const[]){ "false", "true", "no", "yes", "off", "on", NULL }, text);
  *out_value = index % 2 == 1;
  return index >= 0 || fail (error, "'%s' is neither true nor false", text);
}

/* The number that starts @text, with what follows it in @out_unit; NAN when there is none. */
static double
number_read (const char *text, const char **out_unit)
{
  char *end = NULL;
  double value = g_ascii_strtod (text, &end);
  *out_unit = end + strspn (end, " ");
  return end > text && value >= 0 && isfinite (value) ? value : NAN;
}

static gboolean
real_read (const char *text, double *out_value, GError **error)
{
  const char *unit = NULL;
  *out_value = number_read (text, &unit);
  return (!isnan (*out_value) && *unit == '\0') || fail (error, "'%s' is not a number such as 1.5", text);
}

static gboolean
fraction_read (const char *text, double *out_value, GError **error)
{
  const char *unit = NULL;
  double value = number_read (text, &unit);
  *out_value = g_str_equal (unit, "%") ? value / 100 : *unit == '\0' ? value : NAN;
  return *out_value <= 1 || fail (error, "'%s' is not a share from 0 to 1; write it as 0.05 or 5%%", text);
}

static gboolean
size_read (const char *text, gint64 *out_bytes, GError **error)
{
  static const char *const units[] = { "", "B", "kB", "MB", "GB", "TB", "KiB", "MiB", "GiB", "TiB", NULL };
  static const double factors[] = { 1, 1, 1e3, 1e6, 1e9, 1e12, 0x1p10, 0x1p20, 0x1p30, 0x1p40 };
  const char *unit = NULL;
  double value = number_read (text, &unit);
  int index = word_index (units, unit);
  if (index < 0 || !(value * factors[index] < 0x1p62))
    return fail (error, "'%s' is not a size; write it as 500kB, 64MiB or 2GB", text);

  *out_bytes = (gint64)(value * factors[index]);
  return TRUE;
}

static char *
url_read (const char *text, gboolean any_scheme, GError **error)
{
  /* The value is not quoted, since a URL can hold a password. */
  g_autoptr (GUri) uri = g_uri_parse (text, G_URI_FLAGS_HAS_PASSWORD | G_URI_FLAGS_ENCODED, NULL);
  if (uri == NULL || g_uri_get_host (uri) == NULL
      || !(any_scheme
           || word_index ((const char *const[]){ "http", "https", NULL }, g_uri_get_scheme (uri)) >= 0))
    return fail_null (error, "this is not a URL; write it as https://host/path");
  if (g_uri_get_password (uri) != NULL)
    return fail_null (error, "the URL holds a password; keep secrets in a file of their own");

  char *url = g_uri_to_string (uri);
  for (char *end = url + strlen (url); end[-1] == '/'; end--)
    end[-1] = '\0';
  return url;
}

static char *
path_read (const char *text, const char *folder)
{
  if (g_str_has_prefix (text, "~/"))
    return g_canonicalize_filename (text + 2, g_get_home_dir ());
  return g_canonicalize_filename (text, folder);
}

gboolean
scalar_read (const Setting *setting, const char *text, const char *folder, gpointer field, char **out_text,
             GError **error)
{
  switch (setting->type)
    {
    case SETTING_BOOL:
      return bool_read (text, field, error);
    case SETTING_COUNT:
      return g_ascii_string_to_signed (text, 10, 0, G_MAXINT32, field, NULL)
             || fail (error, "'%s' is not a whole number such as 20", text);
    case SETTING_REAL:
      return real_read (text, field, error);
    case SETTING_FRACTION:
      return fraction_read (text, field, error);
    case SETTING_DURATION:
      return duration_parse (text, field, error);
    case SETTING_SIZE:
      return size_read (text, field, error);
    case SETTING_CHOICE:
      return choice_read (setting->choices, text, field, error);
    case SETTING_PATH:
      *out_text = path_read (text, folder);
      break;
    case SETTING_URL:
      *out_text = url_read (text, FALSE, error);
      break;
    case SETTING_LOCATION:
      *out_text = strstr (text, "://") ? url_read (text, TRUE, error) : path_read (text, folder);
      break;
    default:
      *out_text = g_strdup (text);
    }
  *(char **)field = *out_text;
  return *out_text != NULL;
}
