/* Log text for the benchmarks: generated from a seed, or cut from real logs where the corpus is at hand.
 *
 * Generated lines come from 30,000 message templates over 8,000 words, both with Zipf frequencies, behind
 * five kinds of prefix. Times, addresses, ids, pod names and counts vary, and each job has its own common
 * messages. In pieces of 29 KB, zstd -3 shrinks it to 25%, and the real logs to 10%. */
#pragma once

#include <gio/gio.h>
#include <math.h>
#include <string.h>

#define CORPUS_LOGS "../shared/corpus/logs/ci"
#define TEMPLATE_COUNT 30000
#define WORD_COUNT 8000
#define RECENT 48
#define FRESH_ONE_IN 8

static const char common_words[] =
    "to the for pod failed error is not in of with container node status from on request volume waiting "
    "operator update sync cluster namespace service ready no and connection server config get found has "
    "starting watch image resource object be network time was after client secret endpoint deployment "
    "timeout condition event state new created check unable running mount version name context route "
    "controller leader lease probe retry cache list changed deleted completed refused exceeded deadline "
    "certificate response stream closed reason message phase progressing degraded available sandbox "
    "reserve etcd member health machine drain evict budget upgrade release manifest apply queue worker";

typedef struct
{
  const char *name;
  GRand *rand;
  GString *corpus; /* NULL for generated text */
  gsize corpus_offset;
  GPtrArray *words;
  GPtrArray *templates; /* a % and a letter stand for a value that varies */
  gint64 usec;
  guint32 recent_ids[RECENT];
  int recent_templates[RECENT];
} LogText;

static inline int
below (GRand *rand, int limit)
{
  return g_rand_int_range (rand, 0, limit);
}

static inline int
zipf (GRand *rand, int count)
{
  return (int)pow (count + 1, g_rand_double (rand)) - 1;
}

static inline const char *
any_word (LogText *source)
{
  return source->words->pdata[zipf (source->rand, WORD_COUNT)];
}

static inline void
make_words (LogText *source)
{
  static const char *const onsets[] = { "b",  "c",  "d",  "f",  "g",  "h",  "j", "k", "l",
                                        "m",  "n",  "p",  "r",  "s",  "t",  "v", "w", "st",
                                        "tr", "ch", "pr", "cl", "sh", "qu", "" };
  static const char *const rhymes[] = { "a",  "e",  "i",  "o",   "u",  "er", "on",  "ing", "al", "ed", "ent",
                                        "is", "ub", "ex", "ack", "ol", "im", "ate", "ort", "y",  "oc" };
  g_auto (GStrv) common = g_strsplit (common_words, " ", -1);
  for (char **word = common; *word != NULL; word++)
    g_ptr_array_add (source->words, g_strdup (*word));
  while (source->words->len < WORD_COUNT)
    {
      GString *word = g_string_new (NULL);
      for (int syllables = 2 + below (source->rand, 2); syllables > 0; syllables--)
        {
          g_string_append (word, onsets[below (source->rand, G_N_ELEMENTS (onsets))]);
          g_string_append (word, rhymes[below (source->rand, G_N_ELEMENTS (rhymes))]);
        }
      g_ptr_array_add (source->words, g_string_free (word, FALSE));
    }
}

static inline char *
make_template (LogText *source)
{
  static const char values[] = "nnnddippuh";
  static const char *const joints[] = { " ", " ", " ", " ", " ", " ", " ", ": ", ", ", "-", "/", "." };
  GString *text = g_string_new (any_word (source));
  text->str[0] = g_ascii_toupper (text->str[0]);
  for (int parts = 4 + below (source->rand, 12); parts > 0; parts--)
    if (below (source->rand, 7) == 0)
      g_string_append_printf (text, " %%%c", values[below (source->rand, sizeof values - 1)]);
    else
      {
        g_string_append (text, joints[below (source->rand, G_N_ELEMENTS (joints))]);
        g_string_append (text, any_word (source));
      }
  return g_string_free (text, FALSE);
}

/* Logs name the same few objects for a while, so most ids are recent ones. */
static inline guint32
any_id (LogText *source)
{
  guint32 *id = &source->recent_ids[below (source->rand, RECENT)];
  if (*id == 0 || below (source->rand, FRESH_ONE_IN) == 0)
    *id = g_rand_int (source->rand);
  return *id;
}

static inline void
append_value (LogText *source, char kind, GString *out)
{
  guint32 a = any_id (source), b = a * 2654435761u, c = b * 2246822519u, d = c * 3266489917u;
  if (kind == 'n')
    g_string_append_printf (out, "%d", zipf (source->rand, 1000));
  else if (kind == 'd')
    g_string_append_printf (out, "%dms", zipf (source->rand, 5000));
  else if (kind == 'i')
    g_string_append_printf (out, "10.%u.%u.%u:%u", 128 + a % 4, b >> 28, c >> 24, 1024 + (d >> 17));
  else if (kind == 'p')
    g_string_append_printf (out, "\"%s-%08x-%05x\"", (char *)source->words->pdata[a % 300], b, c >> 12);
  else if (kind == 'u')
    g_string_append_printf (out, "%08x-%04x-4%03x-%04x-%04x%08x", a, b >> 16, b & 0xfff, c >> 16, c & 0xffff,
                            d);
  else
    g_string_append_printf (out, "sha256:%08x%08x%08x%08x%08x%08x%08x%08x", a, b, c, d, a + c, b + d, a * d,
                            b * c);
}

static inline void
append_prefix (LogText *source, int style, int template, GString *out)
{
  source->usec += zipf (source->rand, 2000000);
  int second = (int)(source->usec / G_USEC_PER_SEC % 86400), usec = (int)(source->usec % G_USEC_PER_SEC);
  char clock[16];
  g_snprintf (clock, sizeof clock, "%02d:%02d:%02d", second / 3600, second / 60 % 60, second % 60);
  const char *unit = source->words->pdata[template % 200];
  if (style == 0)
    g_string_append_printf (out, "%c0901 %s.%06d       1 %s.go:%d] ", "IIIIIWE"[template % 7], clock, usec,
                            unit, template % 900);
  else if (style == 1)
    g_string_append_printf (out, "Sep 01 %s.%06d ip-10-0-141-9 %s[%d]: ", clock, usec, unit,
                            1400 + template % 200);
  else if (style == 2)
    g_string_append_printf (out, "time=\"2020-09-01T%sZ\" level=%s msg=", clock,
                            template % 9 ? "info" : "warning");
  else if (style == 3)
    g_string_append_printf (out, "Sep  1 %s.%03d: INFO: ", clock, usec / 1000);
  else
    g_string_append_printf (out, "2020/09/01 %s ", clock);
}

/* Programs loop and retry, so most messages were printed a short while ago. */
static inline int
any_template (LogText *source, int job)
{
  int *template = &source->recent_templates[below (source->rand, RECENT)];
  if (below (source->rand, FRESH_ONE_IN) == 0)
    *template = (zipf (source->rand, TEMPLATE_COUNT) + below (source->rand, 2) * job * 701) % TEMPLATE_COUNT;
  return *template;
}

static inline void
append_generated (LogText *source, int job, gsize end, GString *out)
{
  int style = below (source->rand, 5);
  while (out->len < end)
    {
      int template = any_template (source, job);
      append_prefix (source, style, template, out);
      for (const char *at = source->templates->pdata[template]; *at != '\0'; at++)
        if (*at == '%')
          append_value (source, *++at, out);
        else
          g_string_append_c (out, *at);
      g_string_append_c (out, '\n');
    }
}

/* Appends whole lines until at least @size bytes were added. Real logs start over when they run out. */
static inline void
log_text_append (LogText *source, int job, gsize size, GString *out)
{
  gsize end = out->len + size;
  if (source->corpus == NULL)
    append_generated (source, job, end, out);
  while (out->len < end)
    {
      const char *line = source->corpus->str + source->corpus_offset;
      gsize length = (const char *)rawmemchr (line, '\n') + 1 - line;
      g_string_append_len (out, line, (gssize)length);
      source->corpus_offset = (source->corpus_offset + length) % source->corpus->len;
    }
}

static inline LogText
log_text_generated (void)
{
  LogText source = { "generated text", g_rand_new_with_seed (1),
                     .words = g_ptr_array_new_with_free_func (g_free),
                     .templates = g_ptr_array_new_with_free_func (g_free) };
  make_words (&source);
  while (source.templates->len < TEMPLATE_COUNT)
    g_ptr_array_add (source.templates, make_template (&source));
  return source;
}

static inline void
append_gzipped (const char *name, GString *out)
{
  g_autoptr (GFile) file = g_file_new_build_filename (CORPUS_LOGS, name, NULL);
  g_autoptr (GFileInputStream) packed = g_file_read (file, NULL, NULL);
  g_autoptr (GZlibDecompressor) gunzip = g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP);
  g_autoptr (GInputStream) plain =
      g_converter_input_stream_new (G_INPUT_STREAM (packed), G_CONVERTER (gunzip));
  char block[1 << 16];
  for (gssize count; (count = g_input_stream_read (plain, block, sizeof block, NULL, NULL)) > 0;)
    for (gssize i = 0; i < count; i++)
      if (block[i] != '\r' && block[i] != '\0')
        g_string_append_c (out, block[i]);
  g_string_append_c (out, '\n');
}

/* Its corpus is NULL when the folder is absent. */
static inline LogText
log_text_real (void)
{
  LogText source = { "real logs (Firefox CI)", g_rand_new_with_seed (1) };
  g_autoptr (GDir) folder = g_dir_open (CORPUS_LOGS, 0, NULL);
  g_autoptr (GList) names = NULL;
  for (const char *name; folder != NULL && (name = g_dir_read_name (folder)) != NULL;)
    if (g_str_has_suffix (name, ".gz"))
      names = g_list_insert_sorted (names, (gpointer)g_intern_string (name), (GCompareFunc)strcmp);
  if (names != NULL)
    source.corpus = g_string_new (NULL);
  for (GList *name = names; name != NULL; name = name->next)
    append_gzipped (name->data, source.corpus);
  return source;
}

static inline void
log_text_clear (LogText *source)
{
  g_rand_free (source->rand);
  if (source->corpus != NULL)
    g_string_free (source->corpus, TRUE);
  g_clear_pointer (&source->words, g_ptr_array_unref);
  g_clear_pointer (&source->templates, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LogText, log_text_clear)
