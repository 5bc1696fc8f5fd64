#include "bot/model/version.h"

#include <string.h>

#define DIGITS "0123456789"

/* A piece of a longer string. */
typedef struct
{
  const char *start;
  const char *end;
} Piece;

typedef struct
{
  Piece numbers;
  Piece prerelease; /* empty for a final release */
} Version;

static gboolean
span_is_empty (Piece span)
{
  return span.start == span.end;
}

static const char *
skip_label (const char *text)
{
  while (g_ascii_isalnum (*text) || (*text != '\0' && strchr ("._-", *text) != NULL))
    text++;
  return text;
}

static gboolean
version_parse (const char *text, Version *out_version)
{
  if (text == NULL)
    return FALSE;

  const char *start = text + (g_ascii_tolower (*text) == 'v');
  const char *first_end = start + strspn (start, DIGITS);
  const char *end = first_end;
  while (end[0] == '.' && g_ascii_isdigit (end[1]))
    end += 1 + strspn (end + 1, DIGITS);
  if (first_end == start || end == first_end)
    return FALSE;

  Piece prerelease = *end == '-' ? (Piece){ end + 1, skip_label (end + 1) } : (Piece){ end, end };
  if (*end == '-' && span_is_empty (prerelease))
    return FALSE;

  const char *rest = prerelease.end;
  *out_version = (Version){ { start, end }, prerelease };
  return *rest == '\0' || (rest[0] == '+' && rest[1] != '\0' && *skip_label (rest + 1) == '\0');
}

/* Removes the leading digits from @span and gives them without their zeros. */
static Piece
span_take_number (Piece *span)
{
  while (!span_is_empty (*span) && *span->start == '0')
    span->start++;
  const char *start = span->start;
  while (!span_is_empty (*span) && g_ascii_isdigit (*span->start))
    span->start++;
  return (Piece){ start, span->start };
}

/* Removes the text up to and including the next dot from @span, and gives it without the dot. */
static Piece
span_take_field (Piece *span)
{
  const char *dot = memchr (span->start, '.', span->end - span->start);
  Piece field = { span->start, dot != NULL ? dot : span->end };
  span->start = dot != NULL ? dot + 1 : span->end;
  return field;
}

static int
compare_leading_numbers (Piece *a, Piece *b)
{
  Piece left = span_take_number (a), right = span_take_number (b);
  gssize longer = (left.end - left.start) - (right.end - right.start);
  return longer != 0 ? (longer > 0) - (longer < 0) : memcmp (left.start, right.start, left.end - left.start);
}

/* Compares the next @count numbers, or all of them. A missing number is 0. */
static int
compare_numbers (Piece a, Piece b, gsize count)
{
  int order = 0;
  for (; order == 0 && count > 0 && !(span_is_empty (a) && span_is_empty (b)); count--)
    {
      Piece left = span_take_field (&a), right = span_take_field (&b);
      order = compare_leading_numbers (&left, &right);
    }
  return order;
}

static int
compare_naturally (Piece a, Piece b)
{
  int order = 0;
  while (order == 0 && !span_is_empty (a) && !span_is_empty (b))
    if (g_ascii_isdigit (*a.start) && g_ascii_isdigit (*b.start))
      order = compare_leading_numbers (&a, &b);
    else
      order = *a.start++ - *b.start++;
  return order != 0 ? order : span_is_empty (b) - span_is_empty (a);
}

static gboolean
span_is_number (Piece span)
{
  span_take_number (&span);
  return span_is_empty (span);
}

static int
compare_prereleases (Piece a, Piece b)
{
  if (span_is_empty (a) || span_is_empty (b))
    return span_is_empty (a) - span_is_empty (b);

  int order = 0;
  while (order == 0 && !span_is_empty (a) && !span_is_empty (b))
    {
      Piece left = span_take_field (&a), right = span_take_field (&b);
      order = span_is_number (right) - span_is_number (left);
      if (order == 0)
        order = compare_naturally (left, right);
    }
  return order != 0 ? order : span_is_empty (b) - span_is_empty (a);
}

gboolean
version_is_valid (const char *text)
{
  Version version;
  return version_parse (text, &version);
}

int
version_compare (const char *a, const char *b)
{
  Version left, right;
  gboolean left_valid = version_parse (a, &left), right_valid = version_parse (b, &right);
  if (!left_valid || !right_valid)
    return left_valid != right_valid ? left_valid - right_valid : g_strcmp0 (a, b);

  int order = compare_numbers (left.numbers, right.numbers, G_MAXSIZE);
  return order != 0 ? order : compare_prereleases (left.prerelease, right.prerelease);
}

char *
version_release (const char *version)
{
  Version parsed;
  if (!version_parse (version, &parsed))
    return NULL;

  Piece major = span_take_field (&parsed.numbers);
  Piece minor = span_take_field (&parsed.numbers);
  return g_strndup (major.start, minor.end - major.start);
}

gboolean
version_in_release (const char *version, const char *release)
{
  Version member, whole;
  return version_parse (version, &member) && version_parse (release, &whole)
         && compare_numbers (member.numbers, whole.numbers, 2) == 0;
}

const char *
version_newest (GStrv releases, const char *limit)
{
  const char *newest = NULL;
  for (GStrv release = releases; *release != NULL; release++)
    if ((limit == NULL || (version_is_valid (*release) && version_compare (*release, limit) < 0))
        && (newest == NULL || version_compare (*release, newest) > 0))
      newest = *release;
  return newest;
}
