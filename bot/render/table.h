/* Lines up plain-text tables. */
#pragma once

#include <glib.h>

/* Appends one cell, perhaps in colour. @is_heading holds for a table's first row when that is in capitals. */
typedef void (*CellStyle) (GString *out, const char *cell, gboolean is_heading);

/* Neighbouring lines with tabs in them are a table: each tab becomes the spaces that align its columns, and
 * columns of numbers align right. Control characters are removed. @style may be NULL. The caller frees it. */
char *table_align (const char *text, CellStyle style);
