#include "adapters/junit/duration.h"

#include "bot/model/failure.h"

#include <math.h>
#include <string.h>

#define DIGITS_IN_GROUP 3

double
junit_duration (const char *text)
{
  char number[64];
  if (text == NULL || strlen (text) >= sizeof number)
    return DURATION_UNKNOWN;

  /* The decimal mark is the last separator, unless that occurs twice. */
  const char *comma = strrchr (text, ',');
  const char *point = strrchr (text, '.');
  const char *mark = comma != NULL && (point == NULL || comma > point) ? comma : point;
  if (mark != NULL && strchr (text, *mark) != mark)
    mark = NULL;
  if (mark != NULL && point == NULL && strspn (mark + 1, "0123456789") == DIGITS_IN_GROUP)
    return DURATION_UNKNOWN;

  gsize length = 0;
  for (const char *at = text; *at != '\0'; at++)
    if (at == mark)
      number[length++] = '.';
    else if (strchr (",. ", *at) == NULL)
      number[length++] = *at;
  number[length] = '\0';

  char *end;
  double seconds = g_ascii_strtod (number, &end);
  gboolean is_whole = end > number && (*end == '\0' || strcmp (end, "s") == 0);
  return is_whole && isfinite (seconds) && seconds >= 0 ? seconds : DURATION_UNKNOWN;
}
