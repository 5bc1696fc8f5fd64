#include "bot/util/json.h"

#include "bot/util/clock.h"
#include "bot/util/error.h"

#include <math.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC (json_tokener, json_tokener_free)

json_object *
json_parse (const char *text, gssize length, GError **error)
{
  gsize size = length < 0 ? strlen (text) : (gsize)length;
  if (size >= G_MAXINT)
    return fail_null_with (error, ERROR_TOO_LARGE, "JSON of 2 GB or more cannot be read");

  g_autoptr (json_tokener) tokener = json_tokener_new_ex (JSON_MAX_DEPTH);
  g_autoptr (json_object) value = json_tokener_parse_ex (tokener, size > 0 ? text : "", (int)size);
  enum json_tokener_error status = json_tokener_get_error (tokener);
  gsize end = json_tokener_get_parse_end (tokener);
  if (value != NULL && end >= size)
    return g_steal_pointer (&value);

  guint line = 1;
  for (gsize i = 0; i < MIN (end, size); i++)
    line += text[i] == '\n';
  const char *cause = status == json_tokener_continue  ? "the text ends too soon"
                      : status != json_tokener_success ? json_tokener_error_desc (status)
                      : value != NULL                  ? "more text follows the document"
                                                       : "it holds only null";
  return fail_null (error, "not valid JSON at line %u: %s", line, cause);
}

const char *
json_format (json_object *value)
{
  return json_object_to_json_string_ext (value, JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE);
}

const char *
json_format_pretty (json_object *value)
{
  return json_object_to_json_string_ext (value, JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED
                                                    | JSON_C_TO_STRING_NOSLASHESCAPE);
}

json_object *
json_get (json_object *object, const char *key)
{
  return json_object_object_get (object, key);
}

const char *
json_get_string (json_object *object, const char *key)
{
  json_object *value = json_get (object, key);
  return json_object_is_type (value, json_type_string) ? json_object_get_string (value) : NULL;
}

gint64
json_get_int (json_object *object, const char *key)
{
  return json_object_get_int64 (json_get (object, key));
}

double
json_get_real (json_object *object, const char *key)
{
  return json_object_get_double (json_get (object, key));
}

gboolean
json_get_bool (json_object *object, const char *key)
{
  return json_object_get_boolean (json_get (object, key));
}

gint64
json_get_time (json_object *object, const char *key)
{
  const char *text = json_get_string (object, key);
  gint64 time = 0;
  return text != NULL && time_parse (text, &time, NULL) ? time : 0;
}

GStrv
json_get_strings (json_object *object, const char *key)
{
  g_autoptr (GStrvBuilder) strings = g_strv_builder_new ();
  json_object *value = json_get (object, key);
  if (json_object_is_type (value, json_type_string))
    g_strv_builder_add (strings, json_object_get_string (value));
  JSON_FOREACH (item, value)
    if (item != NULL)
      g_strv_builder_add (strings, json_object_get_string (item));
  return g_strv_builder_end (strings);
}

gsize
json_length (json_object *array)
{
  return json_object_is_type (array, json_type_array) ? json_object_array_length (array) : 0;
}

json_object *
json_at (json_object *array, gsize index)
{
  return index < json_length (array) ? json_object_array_get_idx (array, index) : NULL;
}

void
json_put (json_object *object, const char *key, json_object *value)
{
  json_object_object_add (object, key, value);
}

void
json_append (json_object *array, json_object *value)
{
  json_object_array_add (array, value);
}

static json_object *
string_new (const char *value)
{
  g_autofree char *valid = value ? g_utf8_make_valid (value, -1) : NULL;
  return valid ? json_object_new_string (valid) : NULL;
}

void
json_put_string (json_object *object, const char *key, const char *value)
{
  json_put (object, key, string_new (value));
}

void
json_put_int (json_object *object, const char *key, gint64 value)
{
  json_put (object, key, json_object_new_int64 (value));
}

void
json_put_nonzero (json_object *object, const char *key, gint64 value)
{
  json_put (object, key, value != 0 ? json_object_new_int64 (value) : NULL);
}

void
json_put_real (json_object *object, const char *key, double value)
{
  /* Ten digits keep 0.1 from printing as 0.10000000000000001. */
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  g_ascii_formatd (text, sizeof text, "%.10g", value);
  json_put (object, key, isfinite (value) ? json_object_new_double_s (value, text) : NULL);
}

void
json_put_bool (json_object *object, const char *key, gboolean value)
{
  json_put (object, key, json_object_new_boolean (value != FALSE));
}

void
json_put_time (json_object *object, const char *key, gint64 time)
{
  g_autofree char *text = time != 0 ? time_format (time) : NULL;
  json_put_string (object, key, text);
}

void
json_put_strings (json_object *object, const char *key, char *const *values)
{
  json_object *array = json_put_array (object, key);
  for (; values != NULL && *values != NULL; values++)
    json_append_string (array, *values);
}

void
json_append_string (json_object *array, const char *value)
{
  json_append (array, string_new (value));
}

void
json_append_int (json_object *array, gint64 value)
{
  json_append (array, json_object_new_int64 (value));
}

json_object *
json_put_object (json_object *object, const char *key)
{
  json_object *child = json_object_new_object ();
  json_put (object, key, child);
  return child;
}

json_object *
json_put_array (json_object *object, const char *key)
{
  json_object *child = json_object_new_array ();
  json_put (object, key, child);
  return child;
}

json_object *
json_append_object (json_object *array)
{
  json_object *child = json_object_new_object ();
  json_append (array, child);
  return child;
}

void
json_merge (json_object *object, json_object *from)
{
  if (!json_object_is_type (from, json_type_object))
    return;
  json_object_object_foreach (from, key, value)
    json_put (object, key, json_object_get (value));
}

void
json_truncate (json_object *array, gsize length)
{
  if (json_length (array) > length)
    json_object_array_del_idx (array, length, json_length (array) - length);
}

json_object *
json_from_ints (const GArray *values)
{
  json_object *array = json_object_new_array ();
  for (guint i = 0; values != NULL && i < values->len; i++)
    json_append_int (array, g_array_index (values, gint64, i));
  return array;
}
