#include "bot/views/differences.h"

#include "bot/util/text.h"

#define MAX_CHARACTERS 600

/* Words and what lies between them. */
static GStrv
pieces_of (const char *text)
{
  g_autofree char *line = text_one_line (text);
  g_autofree char *shown = text_shorten (line, MAX_CHARACTERS);
  g_autoptr (GStrvBuilder) pieces = g_strv_builder_new ();
  for (const char *start = shown, *end; *start != '\0'; start = end)
    {
      end = g_utf8_next_char (start);
      while (g_unichar_isalnum (g_utf8_get_char (start)) && g_unichar_isalnum (g_utf8_get_char (end)))
        end = g_utf8_next_char (end);
      g_autofree char *piece = g_strndup (start, end - start);
      g_strv_builder_add (pieces, piece);
    }
  return g_strv_builder_end (pieces);
}

/* A shared word outweighs shared spaces and signs, which any two lines have. */
static guint
weight_of (const char *piece)
{
  return g_unichar_isalnum (g_utf8_get_char (piece)) ? 10 : 1;
}

/* Marks the heaviest sequence of pieces that @first and @second have in common. */
static void
shared_mark (GStrv first, GStrv second, gboolean *first_shared, gboolean *second_shared)
{
  gsize rows = g_strv_length (first), columns = g_strv_length (second), width = columns + 1;
  /* The best weight for the pieces from i and from j on. */
  g_autofree guint *best = g_new0 (guint, (rows + 1) * width);
  for (gsize i = rows; i-- > 0;)
    for (gsize j = columns; j-- > 0;)
      if (g_str_equal (first[i], second[j]))
        best[i * width + j] = best[(i + 1) * width + j + 1] + weight_of (first[i]);
      else
        best[i * width + j] = MAX (best[(i + 1) * width + j], best[i * width + j + 1]);

  for (gsize i = 0, j = 0; i < rows && j < columns;)
    if (g_str_equal (first[i], second[j]))
      first_shared[i++] = second_shared[j++] = TRUE;
    else if (best[(i + 1) * width + j] >= best[i * width + j + 1])
      i++;
    else
      j++;
}

/* A lone space or sign between two differences is part of them. */
static gboolean
differs_at (GStrv pieces, const gboolean *shared, gsize i)
{
  gboolean is_between = i > 0 && pieces[i + 1] != NULL && !shared[i - 1] && !shared[i + 1];
  return !shared[i] || (is_between && !g_unichar_isalnum (g_utf8_get_char (pieces[i])));
}

static void
stretches_add (json_object *stretches, json_object *own, GStrv pieces, const gboolean *shared)
{
  for (gsize i = 0; pieces[i] != NULL;)
    {
      gboolean differs = differs_at (pieces, shared, i);
      g_autoptr (GString) text = g_string_new (NULL);
      for (; pieces[i] != NULL && differs_at (pieces, shared, i) == differs; i++)
        g_string_append (text, pieces[i]);
      json_object *stretch = json_append_object (stretches);
      json_put_string (stretch, "text", text->str);
      json_put_bool (stretch, "differs", differs);
      if (differs && *g_strstrip (text->str) != '\0')
        json_append_string (own, text->str);
    }
}

json_object *
differences_view (const char *in_run, const char *in_bug)
{
  g_auto (GStrv) first = pieces_of (in_run);
  g_auto (GStrv) second = pieces_of (in_bug);
  g_autofree gboolean *first_shared = g_new0 (gboolean, g_strv_length (first) + 1);
  g_autofree gboolean *second_shared = g_new0 (gboolean, g_strv_length (second) + 1);
  shared_mark (first, second, first_shared, second_shared);

  json_object *view = json_object_new_object ();
  json_object *only_in_run = json_put_array (view, "only_in_run"),
              *only_in_bug = json_put_array (view, "only_in_bug");
  stretches_add (json_put_array (view, "in_run"), only_in_run, first, first_shared);
  stretches_add (json_put_array (view, "in_bug"), only_in_bug, second, second_shared);
  json_put_bool (view, "same", json_length (only_in_run) + json_length (only_in_bug) == 0);
  return view;
}
