/* One Vectorscan pass finds the literals that a secret can start with; PCRE2 then tries that kind's pattern
 * at that place only, so the cost stays linear on long lines. */
#include "bot/text/secrets.h"

#include "bot/text/secret_kinds.h"

#include <hs.h>
#include <pcre2.h>
#include <string.h>

#define KEY_MIN_WORD 40
#define KEY_HEADER_LINES 5       /* an encrypted key has headers and a blank line before its base64 */
#define KEY_LINES_AFTER_BASE64 1 /* the last line may be short */
#define MAX_LOOK_BACK 80
#define MAX_NAME_SUFFIX 48
#define LOOK_AHEAD 2048

typedef struct
{
  hs_database_t *cues;
  pcre2_code **patterns; /* each compiled when it is first needed */
} Engine;

static pcre2_code *
compile_pattern (const char *pattern)
{
  int code;
  PCRE2_SIZE offset;
  pcre2_code *compiled = pcre2_compile ((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED,
                                        PCRE2_ANCHORED | PCRE2_MULTILINE, &code, &offset, NULL);
  if (compiled == NULL)
    g_error ("error %d in a pattern for secrets, before %.40s", code, pattern + offset);
  pcre2_jit_compile (compiled, PCRE2_JIT_COMPLETE);
  return compiled;
}

static void
compile_engine (Engine *engine)
{
  guint room = n_secret_kinds * SECRET_MAX_CUES;
  g_autofree const char **literals = g_new (const char *, room);
  g_autofree size_t *lengths = g_new (size_t, room);
  g_autofree unsigned *ids = g_new (unsigned, room);
  g_autofree unsigned *flags = g_new (unsigned, room);
  unsigned count = 0;
  engine->patterns = g_new0 (pcre2_code *, n_secret_kinds);
  for (unsigned kind = 0; kind < n_secret_kinds; kind++)
    {
      for (unsigned cue = 0; secret_kinds[kind].cues[cue] != NULL; cue++, count++)
        {
          literals[count] = secret_kinds[kind].cues[cue];
          lengths[count] = strlen (literals[count]);
          ids[count] = kind * SECRET_MAX_CUES + cue;
          flags[count] = HS_FLAG_CASELESS;
        }
    }

  hs_compile_error_t *fault = NULL;
  if (hs_compile_lit_multi (literals, flags, ids, lengths, count, HS_MODE_BLOCK, NULL, &engine->cues, &fault))
    g_error ("cannot prepare the search for secrets: %s", fault->message);
}

static const Engine *
get_engine (void)
{
  static Engine engine;
  static GMutex lock;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  if (engine.cues == NULL)
    compile_engine (&engine);
  return &engine;
}

static const pcre2_code *
get_pattern (const Engine *engine, unsigned kind)
{
  if (g_once_init_enter (&engine->patterns[kind]))
    g_once_init_leave (&engine->patterns[kind], compile_pattern (secret_kinds[kind].pattern));
  return engine->patterns[kind];
}

static void
free_scratch (gpointer scratch)
{
  hs_free_scratch (scratch);
}

static hs_scratch_t *
get_scratch (const Engine *engine)
{
  static GPrivate of_thread = G_PRIVATE_INIT (free_scratch);
  hs_scratch_t *scratch = g_private_get (&of_thread);
  if (scratch == NULL && hs_alloc_scratch (engine->cues, &scratch) != HS_SUCCESS)
    g_error ("cannot search for secrets: out of memory, or the processor lacks SSE 4.2");
  g_private_set (&of_thread, scratch);
  return scratch;
}

typedef struct
{
  const Engine *engine;
  pcre2_match_data *match;
  SecretState *state;
  const char *text;
  gsize length;
  gsize fresh;    /* the text before this was given earlier, and is here only for the names in it */
  gsize done;     /* all before this has been appended or redacted */
  gsize redacted; /* where the last secret ended */
  GString *out;
} SecretScan;

static void
redact_span (SecretScan *scan, gsize start, gsize end)
{
  if (end <= MAX (start, scan->done))
    return;
  if (start >= scan->done)
    {
      g_string_append_len (scan->out, scan->text + scan->done, start - scan->done);
      g_string_append (scan->out, SECRET_MARK);
    }
  scan->done = scan->redacted = end;
}

/* Line by line, so that lines keep their numbers. */
static void
redact_lines (SecretScan *scan, gsize start, gsize end)
{
  for (const char *feed; (feed = memchr (scan->text + start, '\n', end - start)) != NULL;
       start = feed + 1 - scan->text)
    redact_span (scan, start, feed - scan->text);
  redact_span (scan, start, end);
}

/* Whether a line can belong to a key: it may carry any prefix, but has a long word of base64. */
static gboolean
looks_like_key (const char *line, gsize length)
{
  gsize word = 0;
  for (gsize i = 0; i < length && word < KEY_MIN_WORD; i++)
    word = g_ascii_isalnum (line[i]) || line[i] == '+' || line[i] == '/' ? word + 1 : 0;
  return word == KEY_MIN_WORD;
}

/* Redacts up to the key's closing line. Where that is missing, the key ends with its base64, so that the
 * errors after it stay readable. */
static void
redact_key (SecretScan *scan, gsize from)
{
  while (scan->state->key_lines_left > 0 && from < scan->length)
    {
      const char *line = scan->text + from;
      const char *feed = memchr (line, '\n', scan->length - from);
      gsize length = feed ? (gsize)(feed - line) : scan->length - from;
      const char *key_end = memmem (line, length, "-----END", strlen ("-----END"));
      redact_span (scan, from, key_end ? (gsize)(key_end - scan->text) : from + length);
      if (key_end != NULL)
        scan->state->key_lines_left = 0;
      else if (looks_like_key (line, length))
        scan->state->key_lines_left = KEY_LINES_AFTER_BASE64;
      else
        scan->state->key_lines_left--;
      from += length + 1;
    }
}

/* Redacts the lines above the one at @key_end, back to the first that is no part of a key. */
static void
redact_key_above (SecretScan *scan, gsize key_end)
{
  const char *first = scan->text + scan->done;
  const char *last = memrchr (first, '\n', key_end - scan->done);
  const char *top = last;
  for (int lines = 0; top != NULL && top > first; lines++)
    {
      const char *above = memrchr (first, '\n', top - first);
      above = above ? above : first;
      if (lines >= KEY_LINES_AFTER_BASE64 && !looks_like_key (above, top - above))
        break;
      top = above;
    }

  while (top != NULL && top < last)
    {
      const char *feed = memchr (top + 1, '\n', last - top);
      redact_span (scan, top + (*top == '\n') - scan->text, feed - scan->text);
      top = feed;
    }
}

static gboolean
is_in_name (char character)
{
  return g_ascii_isalnum (character) || character == '_' || character == '-' || character == '.';
}

/* A name ends soon after its cue, and not at a slash, as a folder's does. */
static gboolean
may_end_a_name (const SecretScan *scan, gsize cue_end)
{
  gsize end = cue_end;
  while (end < scan->length && end - cue_end < MAX_NAME_SUFFIX && is_in_name (scan->text[end]))
    end++;
  return end < scan->length && !is_in_name (scan->text[end]) && scan->text[end] != '/';
}

static gsize
find_start (const SecretScan *scan, gsize cue, SecretStart from)
{
  gsize start = cue;
  for (; from != FROM_CUE && start > scan->redacted && cue - start < MAX_LOOK_BACK; start--)
    {
      char before = scan->text[start - 1];
      if (from == FROM_NAME ? !is_in_name (before) : strchr (" \t\n\"'", before) != NULL)
        break;
    }
  return start;
}

/* A miss must be cheap on a long line that is full of cues, so only a hit is followed to its end. */
static gboolean
matches (SecretScan *scan, unsigned kind, gsize start)
{
  const pcre2_code *pattern = get_pattern (scan->engine, kind);
  gsize near = MIN (scan->length, start + LOOK_AHEAD);
  return pcre2_match (pattern, (PCRE2_SPTR)scan->text, near, start, 0, scan->match, NULL) >= 0
         && (near == scan->length
             || pcre2_match (pattern, (PCRE2_SPTR)scan->text, scan->length, start, 0, scan->match, NULL)
                    >= 0);
}

static int
on_cue (unsigned id, G_GNUC_UNUSED unsigned long long from, unsigned long long to,
        G_GNUC_UNUSED unsigned flags, void *data)
{
  SecretScan *scan = data;
  unsigned kind = id / SECRET_MAX_CUES;
  gsize cue = to - strlen (secret_kinds[kind].cues[id % SECRET_MAX_CUES]);
  if (cue < scan->redacted || (kind <= SECRET_KEY_END && cue < scan->fresh))
    return 0;

  if (secret_kinds[kind].start == FROM_NAME && !may_end_a_name (scan, to))
    return 0;

  gsize start = find_start (scan, cue, secret_kinds[kind].start);
  if (!matches (scan, kind, start))
    return 0;

  const PCRE2_SIZE *span = pcre2_get_ovector_pointer (scan->match);
  if (kind == SECRET_KEY_BEGIN)
    {
      scan->state->key_lines_left = KEY_HEADER_LINES;
      redact_key (scan, span[1]);
    }
  else if (kind == SECRET_KEY_END)
    redact_key_above (scan, start);
  else
    redact_lines (scan, span[0], span[1]);
  return 0;
}

static void
redact (SecretState *state, const char *text, gsize length, gsize fresh, GString *out)
{
  SecretScan scan = {
    get_engine (), pcre2_match_data_create (1, NULL), state, text, length, fresh, fresh, 0, out
  };
  redact_key (&scan, fresh);
  hs_scan (scan.engine->cues, text, length, 0, get_scratch (scan.engine), on_cue, &scan);
  g_string_append_len (out, text + scan.done, length - scan.done);
  pcre2_match_data_free (scan.match);
}

void
secrets_redact_append (SecretState *state, const char *text, gsize length, GString *out)
{
  gsize fresh = state->recent_length;
  g_autofree char *joined = g_malloc (fresh + length + 1);
  memcpy (mempcpy (joined, state->recent, fresh), text, length);
  length += fresh;
  redact (state, joined, length, fresh, out);
  state->recent_length = MIN (length, sizeof state->recent);
  memcpy (state->recent, joined + length - state->recent_length, state->recent_length);
}

char *
secrets_redact (const char *text)
{
  if (text == NULL)
    return NULL;
  SecretState state = { 0 };
  GString *out = g_string_new (NULL);
  redact (&state, text, strlen (text), 0, out);
  return g_string_free (out, FALSE);
}
