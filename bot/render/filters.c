#include "bot/render/filters.h"

#include "bot/model/payload.h"
#include "bot/util/clock.h"
#include "bot/util/error.h"
#include "bot/util/text.h"

#define MAX_DECIMALS 10
#define SHORT_HASH 10

static json_object *
string_take (char *text)
{
  g_autofree char *owned = text;
  return json_object_new_string (owned);
}

static gint64
number_of (const char *argument)
{
  return MAX (g_ascii_strtoll (argument, NULL, 10), 0);
}

static json_object *
filter_percent (json_object *value, G_GNUC_UNUSED const char *argument)
{
  double percent = json_object_get_double (value) * 100;
  double from_edge = MIN (ABS (percent), ABS (100 - percent));
  if (from_edge > 0 && from_edge < 0.01)
    return json_object_new_string (percent < 50 ? "<0.01%" : ">99.99%");
  int decimals = from_edge == 0 || from_edge > 0.95 ? 0 : from_edge > 0.095 ? 1 : 2;
  return string_take (g_strdup_printf ("%.*f%%", decimals, percent));
}

static json_object *
filter_round (json_object *value, const char *argument)
{
  int decimals = MIN (number_of (argument), MAX_DECIMALS);
  return string_take (g_strdup_printf ("%.*f", decimals, json_object_get_double (value)));
}

static json_object *
filter_duration (json_object *value, G_GNUC_UNUSED const char *argument)
{
  return string_take (duration_format (MAX (json_object_get_int64 (value), -G_MAXINT64)));
}

static json_object *
filter_seconds (json_object *value, const char *argument)
{
  double seconds = json_object_get_double (value);
  return seconds < MINUTE ? string_take (g_strdup_printf ("%.3gs", seconds))
                          : filter_duration (value, argument);
}

static json_object *
filter_size (json_object *value, G_GNUC_UNUSED const char *argument)
{
  return string_take (g_format_size (json_object_get_uint64 (value)));
}

static json_object *
filter_date (json_object *value, G_GNUC_UNUSED const char *argument)
{
  return string_take (g_strndup (json_object_get_string (value), strlen ("2020-09-01")));
}

static json_object *
filter_time (json_object *value, G_GNUC_UNUSED const char *argument)
{
  return string_take (
      g_strdelimit (g_strndup (json_object_get_string (value), strlen ("2020-09-01T12:00")), "T", ' '));
}

static json_object *
filter_short (json_object *value, const char *argument)
{
  g_autofree char *line = text_one_line (json_object_get_string (value));
  return string_take (text_shorten (line, number_of (argument)));
}

static json_object *
filter_url (json_object *value, G_GNUC_UNUSED const char *argument)
{
  return string_take (g_uri_escape_string (json_object_get_string (value), NULL, FALSE));
}

static json_object *
filter_code (json_object *value, G_GNUC_UNUSED const char *argument)
{
  g_autofree char *line = text_one_line (json_object_get_string (value));
  g_autoptr (GString) fence = g_string_new ("`");
  while (strstr (line, fence->str) != NULL)
    g_string_append_c (fence, '`');
  const char *pad = fence->len > 1 ? " " : "";
  return string_take (g_strconcat (fence->str, pad, *line != '\0' ? line : " ", pad, fence->str, NULL));
}

static json_object *
filter_href (json_object *value, G_GNUC_UNUSED const char *argument)
{
  return string_take (g_uri_escape_string (json_object_get_string (value), ":/?#[]@!$&+,;=%", FALSE));
}

static json_object *
filter_hash (json_object *value, G_GNUC_UNUSED const char *argument)
{
  const char *name = json_object_get_string (value);
  return json_object_new_string_len (name, commit_id_is_valid (name) ? MIN (strlen (name), SHORT_HASH)
                                                                     : strlen (name));
}

static void joined_append (GString *out, json_object *value, const char *separator, gsize room);

static void
items_append (GString *out, json_object *items, const char *separator, gsize room)
{
  gsize start = out->len;
  for (gsize i = 0; i < json_length (items); i++)
    {
      gsize end = out->len;
      g_string_append (out, end > start ? separator : "");
      joined_append (out, json_at (items, i), "/", room);
      if (i > 0 && out->len - start > room)
        {
          g_string_append_printf (g_string_truncate (out, end), " and %zu more", json_length (items) - i);
          return;
        }
    }
}

static void
joined_append (GString *out, json_object *value, const char *separator, gsize room)
{
  gsize start = out->len;
  if (json_object_is_type (value, json_type_object))
    {
      json_object_object_foreach (value, key, member)
        {
          g_string_append_printf (out, "%s%s ", out->len > start ? separator : "", key);
          joined_append (out, member, "/", room);
        }
    }
  else if (json_object_is_type (value, json_type_array))
    items_append (out, value, separator, room);
  else if (value != NULL)
    g_string_append (out, json_object_get_string (value));
}

static json_object *
filter_join (json_object *value, const char *argument)
{
  g_autoptr (GString) joined = g_string_new (NULL);
  joined_append (joined, value, ", ", *argument != '\0' ? (gsize)number_of (argument) : G_MAXSIZE);
  return json_object_new_string (joined->str);
}

static json_object *
filter_count (json_object *value, G_GNUC_UNUSED const char *argument)
{
  return json_object_new_uint64 (json_length (value));
}

static json_object *
filter_first (json_object *value, const char *argument)
{
  json_object *first = json_object_new_array ();
  for (gsize i = 0; i < MIN (json_length (value), (gsize)number_of (argument)); i++)
    json_append (first, json_object_get (json_at (value, i)));
  return first;
}

static json_object *
filter_last (json_object *value, const char *argument)
{
  json_object *last = json_object_new_array ();
  for (gsize i = json_length (value) - MIN (json_length (value), (gsize)number_of (argument));
       i < json_length (value); i++)
    json_append (last, json_object_get (json_at (value, i)));
  return last;
}

static json_object *
filter_pairs (json_object *value, G_GNUC_UNUSED const char *argument)
{
  json_object *pairs = json_object_new_array ();
  if (!json_object_is_type (value, json_type_object))
    return pairs;
  json_object_object_foreach (value, key, member)
    {
      json_object *pair = json_append_object (pairs);
      json_put_string (pair, "key", key);
      json_put (pair, "value", json_object_get (member));
    }
  return pairs;
}

static json_object *
filter_is (json_object *value, const char *argument)
{
  return json_object_new_boolean (g_str_equal (json_object_get_string (value), argument));
}

static json_object *
filter_over (json_object *value, const char *argument)
{
  return json_object_new_boolean (json_object_get_double (value) > g_ascii_strtod (argument, NULL));
}

static json_object *
filter_plural (json_object *value, const char *argument)
{
  gint64 count = json_object_is_type (value, json_type_array) ? (gint64)json_length (value)
                                                              : json_object_get_int64 (value);
  return string_take (g_strdup_printf ("%" G_GINT64_FORMAT " %s%s", count, argument, count == 1 ? "" : "s"));
}

static const struct
{
  const char *name;
  json_object *(*apply) (json_object *value, const char *argument);
} filters[] = {
  { "percent", filter_percent }, { "round", filter_round }, { "duration", filter_duration },
  { "size", filter_size },       { "date", filter_date },   { "time", filter_time },
  { "short", filter_short },     { "url", filter_url },     { "join", filter_join },
  { "count", filter_count },     { "first", filter_first }, { "last", filter_last },
  { "pairs", filter_pairs },     { "is", filter_is },       { "plural", filter_plural },
  { "hash", filter_hash },       { "over", filter_over },   { "seconds", filter_seconds },
  { "code", filter_code },       { "href", filter_href },
};

gboolean
filter_apply (const char *filter, json_object **value, GError **error)
{
  g_autofree char *name = g_strndup (filter, strcspn (filter, " "));
  const char *argument = filter + strlen (name);
  for (gsize i = 0; i < G_N_ELEMENTS (filters); i++)
    if (g_str_equal (filters[i].name, name))
      {
        g_autoptr (json_object) before = *value;
        *value = before ? filters[i].apply (before, argument + strspn (argument, " ")) : NULL;
        return TRUE;
      }
  return fail (error, "there is no filter '%s'", name);
}
