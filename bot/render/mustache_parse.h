/* Splits a Mustache template into tokens. */
#pragma once

#include <glib.h>

typedef struct
{
  char kind;    /* 0 for text, or the tag's sign: # ^ / > &, or $ for an escaped value */
  char *text;   /* the text, or the tag's content */
  char *indent; /* of a partial that stands alone on its line */
  guint end;    /* for # and ^: the index of the closing token */
} MustacheToken;

/* An array of MustacheToken, or NULL with an error that gives the line. */
GArray *mustache_parse (const char *source, GError **error);
