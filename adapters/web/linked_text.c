#include "adapters/web/linked_text.h"

#include "adapters/web/address.h"
#include "bot/render/filters.h"
#include "bot/util/clock.h"
#include "bot/views/find.h"

#include <string.h>

static const char *
prefix_for (const char *key)
{
  static const char *const payload_keys[] = { "payload", "earliest", "latest", "last_good", NULL };
  if (g_str_equal (key, "job"))
    return "/runs?job=";
  if (g_str_equal (key, "test"))
    return "/test?name=";
  return g_strv_contains (payload_keys, key) ? "/payload/" : NULL;
}

/* A plain word would be linked all through the prose, and runs with no payload are grouped under a date. */
static gboolean
is_distinct (const char *name)
{
  gint64 date = 0;
  return name[strspn (name, G_CSET_a_2_z G_CSET_A_2_Z)] != '\0' && !time_parse (name, &date, NULL);
}

static void
target_add (json_object *targets, const char *prefix, json_object *name)
{
  g_autofree char *address = address_of (prefix, json_object_get_string (name));
  g_autoptr (json_object) shortened = json_object_get (name);
  filter_apply ("hash", &shortened, NULL);
  json_put_string (targets, json_object_get_string (name), address);
  json_put_string (targets, json_object_get_string (shortened), address);
}

static void
targets_gather (json_object *targets, json_object *value)
{
  JSON_FOREACH (item, value)
    targets_gather (targets, item);
  if (!json_object_is_type (value, json_type_object))
    return;
  const char *url = json_get_string (value, "url"), *title = json_get_string (value, "name");
  const char *job = json_get_string (value, "job"), *build = json_get_string (value, "id");
  if (title != NULL && job != NULL && build != NULL)
    {
      g_autofree char *address = address_of_run (job, build);
      json_put_string (targets, title, address);
    }
  else if (url != NULL && title != NULL && is_web_address (url) && is_distinct (title))
    json_put_string (targets, title, url);
  JSON_FOREACH (test, json_get (value, "tests"))
    if (is_distinct (json_get_string (test, "name") ?: ""))
      target_add (targets, prefix_for ("test"), json_get (test, "name"));
  json_object_object_foreach (value, key, member)
    {
      const char *name = json_get_string (value, key), *prefix = name != NULL ? prefix_for (key) : NULL;
      if (prefix != NULL && is_distinct (name))
        target_add (targets, prefix, member);
      targets_gather (targets, member);
    }
}

json_object *
link_targets_new (json_object *facts)
{
  json_object *targets = json_object_new_object ();
  targets_gather (targets, facts);
  return targets;
}

static gboolean
is_in_name (char character)
{
  return g_ascii_isalnum (character) || character == '-' || character == '_' || character == '/';
}

/* Each of these gives the length of the link that starts at @text, or 0. */
static gsize
url_at (const char *text, char **out_href)
{
  if (!is_web_address (text))
    return 0;
  gsize length = strcspn (text, " \t\n\"'<>");
  if (g_strstr_len (text, (gssize)length, "…") != NULL) /* cut short, so it leads nowhere */
    return 0;
  while (strchr (".,:;)]", text[length - 1]) != NULL)
    length--;
  *out_href = g_strndup (text, length);
  return length;
}

static gsize
name_at (const char *text, json_object *targets, char **out_href)
{
  const char *longest = "";
  json_object_object_foreach (targets, name, address)
    if (address != NULL && *name == *text && strlen (name) > strlen (longest)
        && strncmp (text, name, strlen (name)) == 0 && !is_in_name (text[strlen (name)]))
      longest = name;
  *out_href = g_strdup (json_get_string (targets, longest));
  return strlen (longest);
}

static void
part_append (json_object *parts, const char *start, const char *end, const char *href)
{
  if (start == end)
    return;
  g_autofree char *text = g_strndup (start, end - start);
  json_object *part = json_append_object (parts);
  json_put_string (part, "text", text);
  json_put_string (part, "href", href);
}

void
linked_text_put (json_object *object, const char *key, json_object *targets)
{
  const char *text = json_get_string (object, key) ?: "";
  json_object *parts = json_put_array (object, "parts");
  const char *plain = text, *at = text;
  while (*at != '\0')
    {
      g_autofree char *href = NULL;
      gboolean starts_word = at == text || !is_in_name (at[-1]);
      gsize length = starts_word ? url_at (at, &href) : 0;
      if (starts_word && length == 0 && targets != NULL)
        length = name_at (at, targets, &href);
      if (length > 0)
        {
          part_append (parts, plain, at, NULL);
          part_append (parts, at, at + length, href);
          plain = at + length;
        }
      at += MAX (length, 1);
    }
  part_append (parts, plain, at, NULL);
}

void
linked_comment_put (Bot *bot, json_object *action)
{
  /* A quoted span may be a test, and a word with a dash or a slash a job, a run or a payload. The lines that
   * are quoted from logs are passed over. */
  g_autoptr (GRegex) names = g_regex_new (
      "^> .*(*SKIP)(*FAIL)|(?<=\").+(?=\")|(?<!\\S)\\w[\\w.]*[-/][\\w./=-]*\\w", G_REGEX_MULTILINE, 0, NULL);
  g_autoptr (json_object) targets = json_object_new_object ();
  g_autoptr (GMatchInfo) match = NULL;
  for (g_regex_match (names, json_get_string (action, "comment") ?: "", 0, &match);
       g_match_info_matches (match); g_match_info_next (match, NULL))
    {
      g_autofree char *name = g_match_info_fetch (match, 0);
      g_autoptr (json_object) found = is_distinct (name) ? find_view (bot, name) : NULL;
      g_autofree char *address = address_of_found (found);
      json_put_string (targets, name, address);
    }
  linked_text_put (action, "comment", targets);
}
