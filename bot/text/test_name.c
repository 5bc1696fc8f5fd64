#include "bot/text/test_name.h"

#include "bot/text/shape.h"
#include "bot/text/words.h"

#include <string.h>

#define NUMBER_SIGNS "0123456789.,-"
#define GINKGO_MARK "[It]" /* the console and the report put it in different places */
#define MAX_PARTS 96
#define MIN_IDENTIFIER 8 /* letters of a part that can stand for a test alone */
#define MIN_PHRASE 3     /* words */
#define PHRASE_SHARE 0.6 /* of a title's words: people leave out the group that it is in */

typedef struct
{
  Term term;
  gboolean is_identifier; /* such as test_refund or TestRefund */
  gboolean is_parameter;
  gboolean is_joined;    /* to the part before, with no space between, or as a test to its suite */
  gboolean starts_child; /* a slash or a bracket stands before it */
  gsize start, length;
} Part;

typedef struct
{
  guint count;
  Part at[MAX_PARTS];
} Parts;

/* The bytes of the character at @text if it is a letter, a digit or an underscore; otherwise 0. */
static gsize
name_character_length (const char *text)
{
  if ((guchar)*text < 0x80)
    return g_ascii_isalnum (*text) || *text == '_';
  gunichar c = g_utf8_get_char_validated (text, -1);
  return g_unichar_validate (c) && g_unichar_isalnum (c) ? g_utf8_next_char (text) - text : 0;
}

/* Of the types after a JVM method's name, as in "pays{Path}" and "pays(int, Path)[2]"; or 0. */
static gsize
signature_length (const char *text)
{
  if (*text != '{' && *text != '(')
    return 0;
  gsize length = 1 + strspn (text + 1, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "[], ");
  if (*text == '{')
    return text[length] == '}' && g_ascii_isalpha (text[1]) ? length + 1 : 0;
  return g_str_has_prefix (text + length, ")[") ? length + 1 : 0;
}

static void
split (const char *name, Parts *parts)
{
  parts->count = 0;
  for (const char *at = name, *last = NULL; *at != '\0' && parts->count < MAX_PARTS;)
    {
      gsize length = 0;
      gboolean has_joint = FALSE;
      for (gsize step; (step = name_character_length (at + length)) > 0; length += step)
        has_joint |=
            length > 0
            && (at[length] == '_' || (g_ascii_isupper (at[length]) && g_ascii_islower (at[length - 1])));
      if (length == 0)
        {
          at += g_str_has_prefix (at, GINKGO_MARK) ? strlen (GINKGO_MARK) : 1;
          continue;
        }
      /* A report leaves out the ending of the test's file. */
      if (at > name && at[-1] == '.' && g_str_has_prefix (at + length, "::")
          && shape_is_source_file (name, at + length - name))
        {
          at += length;
          continue;
        }
      gboolean is_joined =
          last != NULL && (memchr (last, ' ', at - last) == NULL || g_str_has_prefix (last, " > "));
      parts->at[parts->count++] = (Part){ term_of_text (at, length),
                                          has_joint && length >= MIN_IDENTIFIER,
                                          FALSE,
                                          is_joined,
                                          is_joined && (*last == '/' || *last == '['),
                                          at - name,
                                          length };
      last = at += length + signature_length (at + length);
    }
}

static gboolean
agree (const Part *first, const Part *second, guint count)
{
  for (guint i = 0; i < count; i++)
    if (first[i].term != second[i].term)
      return FALSE;
  return count > 0;
}

static gboolean
end_alike (const Parts *first, guint first_count, const Parts *second)
{
  guint count = MIN (first_count, second->count);
  return agree (first->at + first_count - count, second->at + second->count - count, count);
}

/* The signs in @text that tell "a+b" from "a-b". A ">" between spaces only parts a suite from its test. */
static LineHash
digest_signs (const char *text)
{
  LineHash signs = 0;
  for (const char *c = text; *(c += strcspn (c, "+-<>=!*%&^~?")) != '\0'; c++)
    if (c == text || !g_str_has_prefix (c - 1, " > "))
      signs = digest_pair (signs, *c);
  return signs;
}

/* Parameters are data, so every character counts. */
static gboolean
parameters_differ (const char *first, const char *second)
{
  const char *one = test_parameters (first), *other = test_parameters (second);
  return one != NULL && other != NULL && *one == *other && *one != '(' && !g_str_equal (one, other);
}

/* The letters and digits of @name from its last identifier on, without a "test" before them. Some runners
 * print testStartedKiloCounts as "Started kilo counts". */
static char *
squash (const char *name, const Parts *parts)
{
  guint first = parts->count;
  while (first > 0 && !(first < parts->count && parts->at[first].is_identifier))
    first--;
  GString *letters = g_string_new (NULL);
  for (guint i = first; i < parts->count; i++)
    g_string_append_len (letters, name + parts->at[i].start, parts->at[i].length);
  g_string_replace (letters, "_", "", 0);
  g_string_ascii_down (letters);
  g_string_erase (letters, 0, g_str_has_prefix (letters->str, "test") ? strlen ("test") : 0);
  return g_string_free (letters, FALSE);
}

gboolean
test_names_equal (const char *first, const char *second)
{
  Parts a, b;
  split (first, &a);
  split (second, &b);
  if (!end_alike (&a, a.count, &b))
    {
      if ((strchr (first, ' ') == NULL) == (strchr (second, ' ') == NULL))
        return g_str_equal (first, second);
      g_autofree char *one = squash (first, &a);
      g_autofree char *other = squash (second, &b);
      return strlen (one) >= MIN_IDENTIFIER && g_str_equal (one, other);
    }
  /* "login" is not "slow login". */
  const Parts *longer = a.count > b.count ? &a : &b;
  guint count = MIN (a.count, b.count);
  const Part *start = &longer->at[longer->count - count];
  if (parameters_differ (first, second)
      || digest_signs (first + a.at[a.count - count].start)
             != digest_signs (second + b.at[b.count - count].start))
    return FALSE;
  return a.count == b.count || start->is_joined || start->is_identifier || count > 1;
}

gboolean
test_is_parent (const char *parent, const char *child)
{
  const char *parameters = test_parameters (child);
  if (parameters != NULL && *parameters == ' ')
    {
      g_autofree char *bare = g_strndup (child, parameters - child);
      return test_parameters (parent) == NULL && test_names_equal (parent, bare);
    }
  Parts a, b;
  split (child, &a);
  split (parent, &b);
  for (guint count = 1; count < a.count; count++)
    if (a.at[count].starts_child && end_alike (&a, count, &b))
      return TRUE;
  return FALSE;
}

gboolean
test_names_related (const char *first, const char *second)
{
  return test_names_equal (first, second) || test_is_parent (first, second) || test_is_parent (second, first);
}

const char *
test_parameters (const char *test)
{
  if (*test == '[') /* a title with tags */
    return NULL;
  const char *file_end = g_strrstr (test, "::");
  for (const char *at = file_end != NULL ? file_end : test; *at != '\0' && *at != ' '; at++)
    if (at > test && signature_length (at) > 0)
      at += signature_length (at) - 1;
    else if (at > test
             && (*at == '[' || *at == '(' || (*at == '/' && g_strrstr_len (test, at - test, "Test") != NULL)))
      return at;
  const char *space = strchr (test, ' ');
  if (space == NULL)
    return NULL;
  /* unittest's subtests: "test_tax (rate=7)" and "test_tax [reduced]". */
  gboolean is_labelled = space[1] == '[' && g_strrstr_len (test, space - test, "test_") != NULL;
  return is_labelled || (space[1] == '(' && strchr (space, '=') != NULL) ? space : NULL;
}

/* "rounds 7 down" and "rounds 12.5 down": a table's rows, with their values in the title. */
static gboolean
differ_in_numbers (const char *first, const char *second)
{
  g_auto (GStrv) ours = g_strsplit (first, " ", -1);
  g_auto (GStrv) theirs = g_strsplit (second, " ", -1);
  guint count = g_strv_length (ours);
  if (count < MIN_PHRASE || count != g_strv_length (theirs))
    return FALSE;
  for (guint i = 0; i < count; i++)
    if (!g_str_equal (ours[i], theirs[i])
        && (ours[i][strspn (ours[i], NUMBER_SIGNS)] != '\0'
            || theirs[i][strspn (theirs[i], NUMBER_SIGNS)] != '\0'))
      return FALSE;
  return TRUE;
}

gboolean
test_names_are_siblings (const char *first, const char *second)
{
  const char *first_end = test_parameters (first), *second_end = test_parameters (second);
  if (first_end == NULL || second_end == NULL)
    return differ_in_numbers (first, second);
  g_autofree char *first_parent = g_strndup (first, first_end - first);
  g_autofree char *second_parent = g_strndup (second, second_end - second);
  return test_names_equal (first_parent, second_parent);
}

/* Of the last @count of the @end parts of @name. A title's last word names a place as often as the test. */
static gboolean
is_telling (const Parts *name, guint end, guint count)
{
  gboolean has_identifier = FALSE, is_one_token = TRUE, is_title = FALSE;
  for (guint i = 0; i < end; i++)
    {
      is_title |= i > 0 && !name->at[i].is_joined;
      has_identifier |= i >= end - count && name->at[i].is_identifier;
      is_one_token &= i <= end - count || name->at[i].is_joined || name->at[i].is_parameter;
    }
  if (is_one_token && (has_identifier || (count > 1 && !is_title)))
    return TRUE;
  return count >= MIN_PHRASE && count >= PHRASE_SHARE * end;
}

/* Whether @text has the parts of @name that end before @end, or enough of the last of them. */
static gboolean
holds (const Parts *text, const Parts *name, guint end)
{
  for (guint last = 0; last < text->count; last++)
    {
      guint count = 0;
      while (count < end && count <= last && text->at[last - count].term == name->at[end - 1 - count].term)
        count++;
      /* Another subtest, or a test of this name in another class, is not this test. */
      gboolean goes_on = last + 1 < text->count && text->at[last + 1].starts_child;
      gboolean has_other_start = count < end && count <= last && text->at[last + 1 - count].is_joined;
      if (count > 0 && !goes_on && !has_other_start && is_telling (name, end, count))
        return TRUE;
    }
  return FALSE;
}

gboolean
text_names_test (const char *text, const char *test)
{
  Parts words, name;
  split (text, &words);
  split (test, &name);
  const char *parameters = test_parameters (test);
  for (guint i = 0; parameters != NULL && i < name.count; i++)
    name.at[i].is_parameter = test + name.at[i].start > parameters;
  gboolean may_be_whole = parameters == NULL || *parameters == '(' || strstr (text, parameters) != NULL;
  for (guint end = name.count - (name.count > 0 && !may_be_whole); end > 0; end--)
    if ((end == name.count || (name.at[end].starts_child && name.at[end - 1].is_identifier))
        && holds (&words, &name, end))
      return TRUE;
  return FALSE;
}

LineHash
test_name_key (const char *test)
{
  if (test == NULL)
    return 0;
  /* TAP's reports number their tests. */
  test += shape_length (test, "* - ");
  Parts parts;
  split (test, &parts);
  g_autofree char *letters = squash (test, &parts);
  const char *parameters = test_parameters (test);
  if (parameters != NULL && *parameters != '(')
    return digest_pair (digest_line (letters), digest_line (parameters));
  return digest_pair (digest_line (letters), strchr (test, ' ') != NULL ? digest_signs (test) : 0);
}
