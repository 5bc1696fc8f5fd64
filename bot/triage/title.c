#include "bot/triage/title.h"

#include "bot/match/line_kind.h"
#include "bot/triage/headline.h"
#include "bot/util/json.h"
#include "bot/util/text.h"

#include <string.h>

#define MAX_WORD_LENGTH 48
#define MIN_ENDING 30
#define MIN_ENDING_SCORE 2.5

/* Of a structured log line, its message. */
static char *
message_of (const char *headline)
{
  static const char *const keys[] = { "error", "msg", "message" };
  g_autoptr (json_object) fields = *headline == '{' ? json_parse (headline, -1, NULL) : NULL;
  for (guint i = 0; i < G_N_ELEMENTS (keys); i++)
    if (json_get_string (fields, keys[i]) != NULL)
      return text_one_line (json_get_string (fields, keys[i]));
  return g_strdup (headline);
}

/* A URL or an image's name would take all the room. */
static char *
shorten_words (const char *text)
{
  g_auto (GStrv) words = g_strsplit (text, " ", -1);
  for (guint i = 0; words[i] != NULL; i++)
    {
      g_autofree char *word = words[i];
      words[i] = text_shorten (word, MAX_WORD_LENGTH);
    }
  return g_strjoinv (" ", words);
}

static gboolean
can_stand_alone (const char *ending)
{
  return g_ascii_isalpha (*ending) && strlen (ending) >= MIN_ENDING
         && headline_score (ending) >= MIN_ENDING_SCORE && line_kind (ending, ending) == SIGNATURE_MESSAGE;
}

/* A long message is a chain of clauses that ends in the cause, so it loses its first ones. */
static const char *
last_clauses (const char *message)
{
  const char *start = message;
  for (const char *colon = message;
       g_utf8_strlen (start, -1) > TITLE_LENGTH && (colon = strstr (colon, ": ")) != NULL;)
    {
      colon += strlen (": ");
      start = can_stand_alone (colon) ? colon : start;
    }
  return start;
}

/* What was tried comes first and what went wrong last, so the middle goes. */
static char *
shorten_middle (const char *text)
{
  glong length = g_utf8_strlen (text, -1);
  const char *end =
      length > TITLE_LENGTH ? strchr (g_utf8_offset_to_pointer (text, length - TITLE_LENGTH / 2), ' ') : NULL;
  if (end == NULL)
    return text_shorten (text, TITLE_LENGTH);
  g_autofree char *start = text_shorten (text, TITLE_LENGTH - g_utf8_strlen (end, -1));
  return g_strconcat (start, end, NULL);
}

static const char *
without_tags (const char *test)
{
  const char *rest = test;
  for (const char *end; *rest == '[' && (end = strchr (rest, ']')) != NULL;)
    rest = end + 1 + strspn (end + 1, " ");
  return *rest != '\0' ? rest : test;
}

char *
title_of_failure (const char *headline, const char *test)
{
  /* A crash goes by the function that it is in, without the package's path. */
  gboolean is_frame = line_kind (headline, headline) == SIGNATURE_FRAME;
  const char *slash = is_frame ? strrchr (headline, '/') : NULL;
  g_autofree char *message = message_of (slash != NULL ? slash + 1 : headline);
  g_autofree char *compact = strlen (message) > TITLE_LENGTH ? shorten_words (message) : g_strdup (message);
  if (test == NULL || !(is_frame || headline_is_generic (headline)))
    return shorten_middle (last_clauses (compact));

  g_autofree char *name = text_one_line (without_tags (test));
  if (*headline == '\0')
    return text_shorten (name, TITLE_LENGTH);
  g_autofree char *short_name = text_shorten (name, TITLE_LENGTH / 2);
  g_autofree char *title = g_strconcat (short_name, ": ", compact, NULL);
  return text_shorten (title, TITLE_LENGTH);
}
