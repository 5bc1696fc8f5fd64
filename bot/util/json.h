/* Short forms of json-c's calls. Getters accept NULL or a value of the wrong type and give NULL, 0 or FALSE,
 * so they nest: json_get_string (json_get (job, "spec"), "type"). What they return is borrowed. */
#pragma once

#include <glib.h>
#include <json-c/json.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC (json_object, json_object_put)

#define JSON_MAX_DEPTH 64

/* Parses one whole document; @length may be -1. The error gives the line. A bare null is refused. */
json_object *json_parse (const char *text, gssize length, GError **error);

/* @value on one line, or indented. The text belongs to @value and lasts until it is formatted again. */
const char *json_format (json_object *value);
const char *json_format_pretty (json_object *value);

json_object *json_get (json_object *object, const char *key);
const char *json_get_string (json_object *object, const char *key);
gint64 json_get_int (json_object *object, const char *key); /* also from a string of digits */
double json_get_real (json_object *object, const char *key);
gboolean json_get_bool (json_object *object, const char *key);
gint64 json_get_time (json_object *object, const char *key); /* from ISO 8601 */

/* An array of strings, or one string, as a vector that the caller frees. Never NULL. */
GStrv json_get_strings (json_object *object, const char *key);

gsize json_length (json_object *array);
json_object *json_at (json_object *array, gsize index);

/* Declares @item and runs the next statement for each element. @array is evaluated more than once. */
#define JSON_FOREACH(item, array)                                                                            \
  for (gsize item##_index = 0, item##_left = 1; item##_left && item##_index < json_length (array);           \
       item##_index++)                                                                                       \
    for (json_object *item = (item##_left = 0, json_at (array, item##_index)); !item##_left; item##_left = 1)

/* These take over @value. */
void json_put (json_object *object, const char *key, json_object *value);
void json_append (json_object *array, json_object *value);

/* A NULL string, a time of 0 and a real that is not finite become null. Strings are made valid UTF-8. */
void json_put_string (json_object *object, const char *key, const char *value);
void json_put_int (json_object *object, const char *key, gint64 value);
void json_put_nonzero (json_object *object, const char *key, gint64 value); /* 0 becomes null */
void json_put_real (json_object *object, const char *key, double value);
void json_put_bool (json_object *object, const char *key, gboolean value);
void json_put_time (json_object *object, const char *key, gint64 time);
void json_put_strings (json_object *object, const char *key, char *const *values);
void json_append_string (json_object *array, const char *value);
void json_append_int (json_object *array, gint64 value);

/* Add an empty child and lend it to the caller to fill. */
json_object *json_put_object (json_object *object, const char *key);
json_object *json_put_array (json_object *object, const char *key);
json_object *json_append_object (json_object *array);

/* Keeps the first @length elements. @array may be NULL. */
void json_truncate (json_object *array, gsize length);

/* Copies every member of @from into @object. */
void json_merge (json_object *object, json_object *from);

/* A new array with the numbers of @values, an array of gint64 or NULL. */
json_object *json_from_ints (const GArray *values);
