#include "bot/render/table.h"

#include "bot/util/text.h"

#define GAP 2

typedef struct
{
  gsize width;
  gboolean has_words;
} Column;

static gsize
cell_width (const char *cell)
{
  gsize width = 0;
  for (; *cell != '\0'; cell = g_utf8_next_char (cell))
    {
      gunichar c = g_utf8_get_char (cell);
      width += g_unichar_iszerowidth (c) ? 0 : g_unichar_iswide (c) ? 2 : 1;
    }
  return width;
}

static gboolean
is_heading (const char *line)
{
  return strpbrk (line, "abcdefghijklmnopqrstuvwxyz") == NULL && g_ascii_isupper (line[strspn (line, " \t")]);
}

static void
spaces_append (GString *out, gsize count)
{
  g_string_append_printf (out, "%*s", (int)count, "");
}

static void
row_append (GString *out, const char *line, GArray *columns, gboolean heading, CellStyle style)
{
  g_auto (GStrv) cells = g_strsplit (line, "\t", -1);
  gsize spaces_due = 0;
  for (guint i = 0; cells[i] != NULL; i++)
    {
      Column column = g_array_index (columns, Column, i);
      gsize padding = column.width - cell_width (cells[i]);
      spaces_due += column.has_words ? 0 : padding;
      if (*cells[i] != '\0')
        {
          spaces_append (out, spaces_due);
          spaces_due = 0;
          if (style != NULL)
            style (out, cells[i], heading);
          else
            g_string_append (out, cells[i]);
        }
      spaces_due += GAP + (column.has_words ? padding : 0);
    }
}

static void
rows_append (GString *out, char **lines, guint count, CellStyle style)
{
  g_autoptr (GArray) columns = g_array_new (FALSE, TRUE, sizeof (Column));
  gboolean headed = is_heading (lines[0]);
  for (guint row = 0; row < count; row++)
    {
      g_auto (GStrv) cells = g_strsplit (lines[row], "\t", -1);
      g_array_set_size (columns, MAX (columns->len, g_strv_length (cells)));
      for (guint i = 0; cells[i] != NULL; i++)
        {
          Column *column = &g_array_index (columns, Column, i);
          column->width = MAX (column->width, cell_width (cells[i]));
          column->has_words |=
              !(headed && row == 0) && cells[i][strspn (cells[i], "0123456789.%<>+-")] != '\0';
        }
    }
  for (guint row = 0; row < count; row++)
    {
      g_string_append (out, row > 0 ? "\n" : "");
      row_append (out, lines[row], columns, headed && row == 0, style);
    }
}

char *
table_align (const char *text, CellStyle style)
{
  g_autofree char *clean = text_clean (text);
  g_auto (GStrv) lines = g_strsplit (clean, "\n", -1);
  GString *out = g_string_new (NULL);
  for (guint start = 0; lines[start] != NULL;)
    {
      guint rows = 0;
      while (lines[start + rows] != NULL && strchr (lines[start + rows], '\t') != NULL)
        rows++;
      g_string_append (out, start > 0 ? "\n" : "");
      if (rows > 0)
        rows_append (out, lines + start, rows, style);
      else
        g_string_append (out, lines[start]);
      start += MAX (rows, 1);
    }
  return g_string_free (out, FALSE);
}
