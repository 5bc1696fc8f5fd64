#include "bot/model/link.h"

#define MIN_OWN_SHARE 0.5

void
link_free (Link *link)
{
  g_free (link->cluster);
  g_free (link->actor);
  g_free (link->test);
  g_free (link->file);
  g_free (link->text);
  g_free (link->signature);
  g_strfreev (link->signatures);
  g_free (link->quote);
  g_free (link);
}

const char *
link_origin_name (LinkOrigin origin)
{
  static const char *const names[] = { [LINK_TEXT] = "text", [LINK_RULE] = "rule", [LINK_PERSON] = "person" };
  return names[origin];
}

static const char *const basis_names[N_BASES] = { NULL,     "cause-and-test", "cause",  "line",
                                                  "values", "name",           "search", "likeness" };

const char *
basis_name (Basis basis)
{
  return basis_names[basis];
}

Basis
basis_from_name (const char *name)
{
  for (Basis basis = 0; basis < N_BASES; basis++)
    if (g_strcmp0 (name, basis_names[basis]) == 0)
      return basis;
  return BASIS_NONE;
}

json_object *
link_to_json (const Link *link)
{
  json_object *object = json_object_new_object ();
  json_put_nonzero (object, "bug", link->bug);
  json_put_string (object, "cluster", link->cluster);
  json_put_string (object, "origin", link_origin_name (link->origin));
  json_put_string (object, "test", link->test);
  json_put_string (object, "file", link->file);
  json_put_nonzero (object, "line", link->line);
  json_put_time (object, "time", link->time);
  json_put_string (object, "text", link->text);
  json_put_string (object, "signature", link->signature);
  if (link->bug == 0)
    {
      json_put_int (object, "failures", link->failures);
      return object;
    }

  json_put_string (object, "basis", basis_name (link->basis));
  json_put_real (object, "confidence", link->confidence);
  json_put_nonzero (object, "rule", link->rule);
  json_put_string (object, "linked_by", link->actor);
  json_put_string (object, "quote", link->quote);
  gboolean quoted = link->quote != NULL;
  json_put_nonzero (object, "quoted_in", quoted ? link->quoted_in : 0);
  json_put_bool (object, "in_summary", quoted && link->comment < 0);
  json_put (object, "comment", quoted && link->comment >= 0 ? json_object_new_int (link->comment) : NULL);
  return object;
}

void
unusual_line_free (UnusualLine *line)
{
  g_free (line->file);
  g_free (line->text);
  g_free (line->normalised);
  g_free (line);
}

json_object *
unusual_line_to_json (const UnusualLine *line)
{
  json_object *object = json_object_new_object ();
  json_put_string (object, "file", line->file);
  json_put_int (object, "line", line->line);
  json_put_time (object, "time", line->time);
  json_put_string (object, "text", line->text);
  json_put_string (object, "masked", line->normalised);
  json_put_bool (object, "fault", line->fault);
  json_put_int (object, "repeats", line->repeats);
  if (line->examined > 0)
    {
      json_put_int (object, "runs", line->runs);
      json_put_int (object, "examined", line->examined);
      json_put (object, "offset", line->offset >= 0 ? json_object_new_int64 (line->offset) : NULL);
    }
  return object;
}

gboolean
unusual_line_is_own (const UnusualLine *line)
{
  return line->own_share >= MIN_OWN_SHARE;
}
