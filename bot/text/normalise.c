#include "bot/text/normalise.h"

#include "bot/text/shape.h"

#include <string.h>

#define ESCAPE '\033'
#define SUFFIX_LENGTH 5     /* of the suffix that Kubernetes gives a pod */
#define GENERATED_LENGTH 10 /* of the hash that Kubernetes gives a ReplicaSet */
#define PORT_DIGITS 5
#define MAX_CODE_DIGITS 4
#define UUID_HEAD 8
#define BLOCK 16
#define LONG_NUMBER 12 /* digits; more than a count, a size or a time in seconds has */
#define CODE_CUES " code status errno signal exit exitcode statuscode rc http returned "
#define HTTP_ERRORS " 400 401 403 404 405 408 409 410 413 422 429 500 501 502 503 504 "

/* What web pages, word processors and compilers put in place of a plain character; or 0. */
static char
plain_character (gunichar c)
{
  if (c == 0x2018 || c == 0x2019)
    return '\'';
  if (c == 0x201c || c == 0x201d)
    return '"';
  gboolean is_gutter = c == 0x2502 || c == 0x2503;
  return is_gutter || g_unichar_isspace (c) || g_unichar_iszerowidth (c) ? ' ' : 0;
}

/* Copies the character at @text, which is not ASCII, and gives how many bytes it had. */
static gsize
copy_wide_character (const char *text, gsize length, char *clean, gsize *kept)
{
  gunichar c = g_utf8_get_char_validated (text, MIN (length, 4));
  gboolean is_valid = g_unichar_validate (c);
  gsize size = is_valid ? g_utf8_next_char (text) - text : 1;
  char plain = is_valid ? plain_character (c) : '?';
  if (plain != 0 || *kept + size > MAX_LINE_READ)
    clean[(*kept)++] = plain != 0 ? plain : ' ';
  else
    {
      memcpy (clean + *kept, text, size);
      *kept += size;
    }
  return size;
}

static inline gboolean
is_clean (guchar c)
{
  return ((guchar)(c - ' ') < '\177' - ' ') & (c != '\\');
}

/* Most lines need no cleaning. The compiler tests a block at once, with vector instructions. */
static gsize
clean_blocks_length (const char *line, gsize length)
{
  gsize start = 0;
  for (; start + BLOCK <= length; start += BLOCK)
    {
      guchar dirty = 0;
      for (int i = 0; i < BLOCK; i++)
        dirty |= !is_clean (line[start + i]);
      if (dirty)
        break;
    }
  return start;
}

void
clean_line (const char *line, gssize given_length, char out_clean[MAX_LINE_READ + 1])
{
  gsize length = given_length < 0 ? strlen (line) : (gsize)given_length;
  gsize kept = clean_blocks_length (line, MIN (length, MAX_LINE_READ));
  memcpy (out_clean, line, kept);
  for (gsize i = kept; i < length && kept < MAX_LINE_READ; i++)
    {
      guchar c = line[i];
      gsize rest = length - i - 1;
      if (G_LIKELY (is_clean (c)))
        out_clean[kept++] = c;
      else if (c > '\177')
        i += copy_wide_character (line + i, rest + 1, out_clean, &kept) - 1;
      else if (c == ESCAPE && rest > 0 && line[i + 1] == '[')
        for (i += 2; i < length && !g_ascii_isalpha (line[i]);)
          i++;
      else if (c != '\\' || rest == 0 || (line[i + 1] != '\\' && line[i + 1] != '"'))
        out_clean[kept++] = c == '\\' ? c : ' ';
    }
  while (kept > 0 && out_clean[kept - 1] == ' ')
    kept--;
  out_clean[kept] = '\0';
}

static inline gboolean
ends_with (const GString *out, const char *suffix)
{
  gsize length = strlen (suffix);
  return out->len >= length && memcmp (out->str + out->len - length, suffix, length) == 0;
}

/* A run of ids, as in a pod's name, is one id: how many parts it has is a matter of chance. */
static void
append_id (GString *out)
{
  if (ends_with (out, "<id>-"))
    g_string_truncate (out, out->len - 1);
  else
    g_string_append (out, "<id>");
}

typedef struct
{
  gsize length;
  guint digits, hex, upper, vowels;
  guint digit_turns; /* from a letter to a digit or back */
  guint case_turns;
} WordCounts;

static gboolean
is_vowel (char c)
{
  c |= ' ';
  return c == 'a' || c == 'e' || c == 'i' || c == 'o' || c == 'u';
}

static WordCounts
count_word (const char *word)
{
  WordCounts counts = { 0 };
  for (const char *c = word; g_ascii_isalnum (*c); c++, counts.length++)
    {
      counts.digits += g_ascii_isdigit (*c);
      counts.hex += g_ascii_isxdigit (*c);
      counts.upper += g_ascii_isupper (*c);
      counts.vowels += g_ascii_isalpha (*c) && is_vowel (*c);
      counts.digit_turns += c > word && g_ascii_isdigit (*c) != g_ascii_isdigit (c[-1]);
      counts.case_turns += c > word && g_ascii_isupper (*c) != g_ascii_isupper (c[-1]);
    }
  return counts;
}

/* The end of a generated name. Kubernetes leaves the vowels out of these, so that they spell nothing. */
static gboolean
is_name_suffix (const char *word, const WordCounts *counts)
{
  if (counts->length < SUFFIX_LENGTH || counts->upper > 0)
    return FALSE;
  if (counts->digits > 0 && (counts->hex == counts->length || counts->digit_turns >= 2))
    return !shape_is_one_of (word, counts->length, " k8sio ipv4v6 s390x ppc64le ");
  return counts->vowels == 0 && strncmp (word + counts->length - 3, "ctl", 3) != 0
         && !shape_is_one_of (word, counts->length, " https ldaps mysql  rsync  sysfs tmpfs crypt ");
}

static gboolean
is_random (const char *word, const WordCounts *counts)
{
  gsize length = counts->length;
  if (length > 2 && word[0] == '0' && word[1] == 'x')
    return TRUE;
  if (counts->digits == length)
    return length >= LONG_NUMBER;
  if (counts->hex == length && length >= (counts->digits > 0 ? 7 : 10))
    return TRUE;
  if (length >= 6 && counts->digit_turns >= 3 && counts->digits * 4 >= length)
    return TRUE;
  /* No name changes its case so often and has so few vowels. */
  if (length >= 8 && counts->case_turns * 2 > length && counts->vowels * 5 <= length)
    return TRUE;
  return length >= 16 && (counts->digits * 3 >= length || counts->case_turns * 2 > length);
}

/* How much of a word such as "storage7fk2xw9bqd" is generated. */
static gsize
generated_tail_length (const char *word, gsize length)
{
  gsize tail = 0;
  while (tail < length && !is_vowel (word[length - tail - 1]) && !g_ascii_isupper (word[length - tail - 1])
         && word[length - tail - 1] != 'y')
    tail++;
  return tail >= GENERATED_LENGTH ? tail : 0;
}

/* Whether a number tells what went wrong, as in "exit status 137", and is no count. */
static gboolean
is_error_code (const GString *out, const char *number, gsize length)
{
  const char *after = number + length;
  if (length > MAX_CODE_DIGITS || shape_length (after, ".9") > 0 || *after == '%')
    return FALSE;

  gsize end = out->len;
  while (end > 0 && out->len - end < 3 && strchr (" :=/\"(", out->str[end - 1]) != NULL)
    end--;
  gsize start = end;
  while (start > 0 && g_ascii_isalpha (out->str[start - 1]))
    start--;
  if (shape_is_one_of (out->str + start, end - start, CODE_CUES))
    return TRUE;

  if (length == MAX_CODE_DIGITS)
    return ends_with (out, "rror ");

  gboolean counts_something = after[0] == ' ' && g_ascii_islower (after[1]);
  if (counts_something || !ends_with (out, " "))
    return FALSE;
  return ends_with (out, "rror ")
         || (shape_is_one_of (number, length, HTTP_ERRORS)
             && (strcasestr (out->str, "respon") != NULL || strcasestr (out->str, "http") != NULL));
}

static gsize
normalise_number (const char *text, gsize digits, GString *out)
{
  if (is_error_code (out, text, digits))
    {
      g_string_append_len (out, text, digits);
      return digits;
    }
  g_string_append (out, "<n>");
  return digits + shape_length (text + digits, ".*");
}

/* "tmp48213", and "build09" in a host's name. "x509" and a code such as "E0277" are names. */
static gboolean
has_serial_number (const char *word, const WordCounts *counts, const GString *out)
{
  if (counts->digit_turns != 1 || counts->upper + counts->digits == counts->length)
    return FALSE;
  const char *after = word + counts->length;
  gboolean is_host_label = counts->length - counts->digits >= 4 && shape_length (after, ".@") > 0
                           && (ends_with (out, ".") || ends_with (out, "//") || ends_with (out, "-"));
  return counts->digits >= 4 || is_host_label;
}

static gsize
uuid_length (const char *text)
{
  return shape_length (text, "%%%%%%%%-%%%%-%%%%-%%%%-%%%%%%%%%%%%");
}

static gsize
normalise_word (const char *word, GString *out)
{
  WordCounts counts = count_word (word);
  gsize name = counts.length - MIN (counts.length, UUID_HEAD);
  if (name > 0 && word[counts.length] == '-' && uuid_length (word + name) > 0)
    {
      g_string_append (g_string_append_len (out, word, name), "<id>");
      return name + uuid_length (word + name);
    }

  gboolean is_after_name = ends_with (out, "-") || (ends_with (out, "_") && counts.length == SUFFIX_LENGTH);
  gboolean is_cut_id = counts.hex == counts.length && counts.digits > 0 && counts.digits < counts.length
                       && (ends_with (out, "...") || shape_starts_with (word + counts.length, "..."));
  if (is_cut_id || is_random (word, &counts) || (is_after_name && is_name_suffix (word, &counts)))
    {
      append_id (out);
      return counts.length;
    }
  gsize tail = counts.length >= GENERATED_LENGTH ? generated_tail_length (word, counts.length) : 0;
  if (g_ascii_isdigit (*word) && (tail < counts.length || counts.digits == counts.length))
    return normalise_number (word, shape_length (word, "*"), out);

  gsize kept = counts.length - tail;
  gboolean is_numbered = tail == 0 && has_serial_number (word, &counts, out);
  g_string_append_len (out, word, is_numbered ? kept - counts.digits : kept);
  if (tail > 0 || is_numbered)
    g_string_append (out, is_numbered ? "<n>" : "<id>");
  return counts.length;
}

static gsize
host_length (const char *text)
{
  gsize length = 0;
  while (g_ascii_isalnum (text[length])
         || ((text[length] == '-' || text[length] == '.') && g_ascii_isalnum (text[length + 1])))
    length++;
  return length;
}

static gboolean
is_numbered_role (const char *text, const GString *out)
{
  if (shape_length (text, "master-") == 0 && shape_length (text, "worker-") == 0)
    return FALSE;
  const char *rest = text + strlen ("master-");
  gsize number = shape_length (rest, "*");
  return ends_with (out, "<id>-") || (number > 0 && !g_ascii_isalnum (rest[number]));
}

/* A machine: named after its address, or after a short-lived cluster and its role in it, or labelled. */
static gsize
node_length (const char *text, const GString *out)
{
  static const char *const roles[] = { "-master-", "-worker-", "-m-", "-w-" };
  if (shape_length (text, "ip-*-*-*-*") > 0 || is_numbered_role (text, out) || ends_with (out, "node/"))
    return host_length (text);
  if (shape_length (text, "ci-") == 0)
    return 0;
  gsize length = host_length (text);
  for (guint i = 0; i < G_N_ELEMENTS (roles); i++)
    if (g_strstr_len (text, length, roles[i]) != NULL)
      return length;
  return 0;
}

/* A quick look, before each shape is tried. */
static gboolean
may_be_value (const char *text)
{
  const char *end = text;
  while (g_ascii_isdigit (*end))
    end++;
  if (end == text)
    return g_ascii_isupper (*text) || *text == 'v'
           || (g_ascii_isxdigit (*text) && (g_ascii_isxdigit (text[1]) || text[1] == ':'));
  return *end != '\0' && *end != ']' && *end != ')' && *end != ',';
}

static gsize
normalise_value (const char *text, GString *out)
{
  static const struct
  {
    gsize (*length) (const char *text);
    const char *placeholder;
  } values[] = {
    { uuid_length, "<id>" },        { shape_time, "<time>" },         { shape_address, "<ip>" },
    { shape_version, "<version>" }, { shape_duration, "<duration>" },
  };

  gsize length = node_length (text, out);
  if (length > 0)
    {
      g_string_append (out, "<node>");
      return length;
    }
  if (!may_be_value (text))
    return normalise_word (text, out);

  /* A name's suffix such as "-4h25s" only looks like a duration. */
  guint kinds = G_N_ELEMENTS (values) - (ends_with (out, "-") && !ends_with (out, " -"));
  for (guint i = 0; i < kinds; i++)
    if ((length = values[i].length (text)) > 0)
      {
        g_string_append (out, values[i].placeholder);
        return length;
      }
  return normalise_word (text, out);
}

/* Where a source file was built differs between machines. Its own folder and name are enough. */
static gsize
build_folders_length (const char *text)
{
  gsize length = shape_length (text, "@:"), folders = 0, last = 0, before_last = 0;
  for (; g_ascii_isalnum (text[length]) || (text[length] != '\0' && strchr ("/\\._-@+~", text[length]));
       length++)
    if (text[length] == '/' || text[length] == '\\')
      {
        folders++;
        before_last = last;
        last = length;
      }
  if (folders < 3)
    return 0;
  gboolean is_private = g_str_has_prefix (text, "/home/") || g_str_has_prefix (text, "/Users/")
                        || g_str_has_prefix (text, "/tmp/") || g_str_has_prefix (text, "/var/folders/");
  return is_private || shape_is_source_file (text, length) ? before_last : 0;
}

/* Most of a line is words in small letters with a space after them, and these need no closer look. */
static gsize
plain_words_length (const char *text)
{
  gsize length = 0;
  for (gsize word = 0;; length += word + 1, word = 0)
    {
      while (text[length + word] >= 'a' && text[length + word] <= 'z')
        word++;
      if (word == 0 || word >= GENERATED_LENGTH || text[length + word] != ' ')
        return length > 0 ? length - 1 : 0;
    }
}

static gboolean
starts_token (const GString *out)
{
  char last = out->len > 0 ? out->str[out->len - 1] : ' ';
  return last == ' ' || last == '"' || last == '\'' || last == '(' || last == '[' || last == '='
         || last == '`';
}

/* @start to @end is what the end of @out stands for. */
static void
note_value (const GString *out, const char *message, const char *start, const char *end, GString *values)
{
  if (!ends_with (out, "<n>") && !ends_with (out, "<duration>") && !ends_with (out, "<time>")
      && !ends_with (out, "<version>"))
    return;
  gboolean is_port = start > message + 1 && start[-1] == ':'
                     && (g_ascii_isalnum (start[-2]) || start[-2] == ']') && shape_length (start, "9999") > 0
                     && end - start <= PORT_DIGITS;
  if (is_port)
    return;
  gboolean is_negative = start > message && start[-1] == '-';
  g_string_append_c (g_string_append_len (values, start - is_negative, end - start + is_negative), ' ');
}

void
normalise_message (const char *message, GString *out, GString *values)
{
  gboolean has_folders = strpbrk (message, "/\\") != NULL;
  for (const char *text = message; *text != '\0';)
    {
      const char *start = text;
      gsize plain = starts_token (out) ? plain_words_length (text) : 0;
      gsize folders = plain == 0 && has_folders && starts_token (out) ? build_folders_length (text) : 0;
      if (plain > 0)
        {
          g_string_append_len (out, text, plain);
          text += plain;
        }
      else if (folders > 0)
        {
          g_string_append (out, "<path>");
          text += folders;
        }
      else if (g_ascii_isalnum (*text))
        {
          text += normalise_value (text, out);
          if (values != NULL)
            note_value (out, message, start, text, values);
        }
      else if (*text == ' ' && (text[1] == ' ' || text[1] == '\0'))
        text++;
      else
        g_string_append_c (out, *text++);
    }
}

void
clean_line_read (const char *line, gssize length, CleanLine *out_clean)
{
  clean_line (line, length, out_clean->text);
  out_clean->prefix = prefix_read (out_clean->text);
}

void
normalise_clean_line (const CleanLine *clean, GString *out)
{
  normalise_message (clean->text + clean->prefix.length, g_string_truncate (out, 0), NULL);
}

void
normalise_line (const char *line, gssize length, GString *out)
{
  CleanLine clean;
  clean_line_read (line, length, &clean);
  normalise_clean_line (&clean, out);
}

char *
normalise_line_dup (const char *line, gssize length)
{
  GString *out = g_string_new (NULL);
  normalise_line (line, length, out);
  return g_string_free (out, FALSE);
}
