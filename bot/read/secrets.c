/* One Vectorscan pass finds the literals that a secret can start with; PCRE2 then tries that kind's pattern
 * at that place only, so the cost stays linear on long lines. */
#include "bot/read/secrets.h"

#include <hs.h>
#include <pcre2.h>
#include <string.h>

#define KEY_MIN_WORD 40
#define KEY_HEADER_LINES 5       /* an encrypted key has headers and a blank line before its base64 */
#define KEY_LINES_AFTER_BASE64 1 /* the last line may be short */
#define MAX_CUES 12

/* Quotes may be escaped once or more, in JSON inside JSON. */
#define QUOTE "\\\\{0,7}+[\"']"
#define PLACEHOLDER "true|false|on|off|null|nil|none|<nil>|<none>|\\[masked\\]|\\*+|\\$\\{?\\w+\\}?|%[sv]"
#define NOT_A_SECRET "(?!(?:" PLACEHOLDER ")(?:[\\s\"'\\\\,;}]|$)|/(?-i)[a-z]{3,12}/)"
#define QUOTED_VALUE QUOTE NOT_A_SECRET "\\K(?:[^\"'\\\\\\n]|\\\\++(?![\"'])|(?<=\\w)'(?=\\w))++"
#define BARE_VALUE NOT_A_SECRET "(?![{\\[(|>=])\\K[^\\s\"'\\\\]++"
#define VALUE "(?:" QUOTED_VALUE "|" BARE_VALUE ")"
#define RANDOM_AHEAD "(?=[\\w+/.~!@#$%^&*=-]{0,200}\\d)(?=[^\\s\"':]{8})"
#define CREDENTIAL                                                                                           \
  "(?:pass(?:word|wd|phrase)|token|secret(?:[_-]?key(?:_base)?)?|(?:api|access|private|account)[_-]?key|"    \
  "credentials?)"

/* How a name and its value are joined. "failed to get token: connection refused" is none of these. */
#define AFTER_COLON ": *+(?:" QUOTED_VALUE "|" RANDOM_AHEAD BARE_VALUE ")"
#define ASSIGNED CREDENTIAL "(?:" QUOTE ")? ?(?:=>? ?" VALUE "|" AFTER_COLON ")"
#define IN_YAML "(?<![a-z] )" CREDENTIAL ": ++(?=\\S++ *+$)" BARE_VALUE
#define AS_OPTION "(?<=--|--api-|--auth-|--access-|--client-)" CREDENTIAL " (?!-)" VALUE

/* Kubernetes logs name its Secret objects as namespace/name or with dashes. */
#define NOT_AN_OBJECT                                                                                        \
  "(?!(?-i)secret[\"']?[:=] ?"                                                                               \
  "(?:" QUOTE ")?[a-z][a-z0-9]*+[/-][a-z][a-z0-9./-]*+(?![\\w=+]))"

typedef struct
{
  const char *cues[MAX_CUES]; /* in any letter case */
  const char *pattern;        /* matches from the start of a cue; \K marks where the secret begins */
} Kind;

enum
{
  KIND_KEY_BEGIN,
  KIND_KEY_END,
};

static const Kind kinds[] = {
  /* A private key lies in the lines below its beginning; or above its end, where a cut took the beginning. */
  { { "-----begin" }, "-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----\\K" },
  { { "-----end" }, "-----END [A-Z ]{0,30}PRIVATE KEY" },

  { { "password", "passwd", "passphrase", "token", "secret", "credential" },
    "(?i)" NOT_AN_OBJECT "(?:" ASSIGNED "|" IN_YAML "|" AS_OPTION ")" },
  { { "apikey", "api_key", "api-key", "accesskey", "access_key", "access-key", "private_key", "privatekey",
      "accountkey" },
    "(?i)" CREDENTIAL "(?:" QUOTE ")? ?[:=] *+" VALUE },

  { { "_pass=", "_pwd=" }, "_(?:PASS|PWD)=(?!\\d{1,4}\\b)" VALUE },
  { { "_key=" }, "_KEY=(?:" QUOTE ")?" NOT_A_SECRET RANDOM_AHEAD "\\K[\\w+/=-]{20,}+" },
  { { " login ", "sshpass " }, "(?: login|sshpass)(?: \\S{1,200}+){0,8}? -p[ =](?!-)" VALUE },
  { { "<password>" }, "(?i)<password>\\K[^<\\n]{1,256}+(?=</)" },

  /* Pull secrets and kubeconfigs. */
  { { "auth\"", "auth\\", "dockerconfigjson", "dockercfg", "key-data" },
    "(?i)(?:auth|dockerconfigjson|dockercfg|key-data)(?:" QUOTE ")? ?: *+(?:" QUOTE
    ")?\\K[A-Za-z0-9+/=]{8,}+" },

  { { "authorization" },
    "(?i)authorization(?:" QUOTE ")? ?[:=] *+\\[?(?:" QUOTE
    ")?(?:basic|bearer|token|negotiate) ++" BARE_VALUE },
  { { "bearer " }, "(?i)bearer \\K(?=[\\w.~+/=-]{0,200}\\d)[\\w.~+/=-]{12,}+" },
  { { "cookie:" }, "(?i)cookie: *+[\\w.-]{1,100}+=\\K[^\\n\"']++" },
  { { "://" },
    "://(?:[^\\s/:@\"']{0,128}+:\\K[^\\s/\"']{1,256}|\\K[A-Za-z0-9]{32,128}+(?!@sha256))(?=@[\\w\\[])" },
  { { " -u ", " --user " }, " (?:-u|--user) [\"']?[a-zA-Z][\\w.@-]{1,64}+:(?![\\d/$])\\K[^\\s\"']{6,}+" },
  { { "signature=", "sig=" }, "(?i)(?<=[?&;-])sig(?:nature)?=\\K[\\w%+/=-]{16,}+" },
  { { "hooks.slack.com/" }, "hooks\\.slack\\.com/services/\\K[\\w/]{16,}+" },

  /* Known by their shape: JWTs and base64 pull secrets, OpenShift, GitHub, GitLab, Slack, AWS and Google. */
  { { "eyJ", "ewog" },
    "(?<![\\w+/-])(?:eyJ[\\w-]{8,}+\\.[\\w-]{8,}+(?:\\.[\\w-]*+)?|(?:eyJhdXRocy|ewogICJhdXRocy)[\\w+/=]++)" },
  { { "sha256~" }, "sha256~\\K[\\w-]{20,}+" },
  { { "ghp_", "gho_", "ghs_", "ghu_", "ghr_", "github_pat_", "glpat-" },
    "\\b(?:gh[posur]_|github_pat_|glpat-)[\\w-]{20,}+" },
  { { "xoxb-", "xoxp-", "xoxa-", "akia", "asia", "aiza", "ya29." },
    "\\b(?:xox[bpa]-[\\w-]{10,}+|A[KS]IA[A-Z0-9]{16}\\b|AIza[\\w-]{35}|ya29\\.[\\w.-]{20,}+)" },
};

typedef struct
{
  hs_database_t *cues;
  pcre2_code *patterns[G_N_ELEMENTS (kinds)];
} Engine;

static void
compile_engine (Engine *engine)
{
  const char *literals[G_N_ELEMENTS (kinds) * MAX_CUES];
  size_t lengths[G_N_ELEMENTS (literals)];
  unsigned ids[G_N_ELEMENTS (literals)];
  unsigned flags[G_N_ELEMENTS (literals)];
  unsigned count = 0;
  for (unsigned kind = 0; kind < G_N_ELEMENTS (kinds); kind++)
    {
      int code;
      PCRE2_SIZE offset;
      engine->patterns[kind] = pcre2_compile ((PCRE2_SPTR)kinds[kind].pattern, PCRE2_ZERO_TERMINATED,
                                              PCRE2_ANCHORED | PCRE2_MULTILINE, &code, &offset, NULL);
      g_assert (engine->patterns[kind] != NULL);
      pcre2_jit_compile (engine->patterns[kind], PCRE2_JIT_COMPLETE);
      for (unsigned cue = 0; kinds[kind].cues[cue] != NULL; cue++, count++)
        {
          literals[count] = kinds[kind].cues[cue];
          lengths[count] = strlen (literals[count]);
          ids[count] = kind * MAX_CUES + cue;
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
  gsize done; /* all before this has been appended or masked */
  GString *out;
} Scan;

static void
mask_span (Scan *scan, gsize start, gsize end)
{
  if (end <= MAX (start, scan->done))
    return;
  if (start >= scan->done)
    {
      g_string_append_len (scan->out, scan->text + scan->done, start - scan->done);
      g_string_append (scan->out, SECRET_MASK);
    }
  scan->done = end;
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

/* Masks up to the key's closing line. Where that is missing, the key ends with its base64, so that the
 * errors after it stay readable. */
static void
mask_key (Scan *scan, gsize from)
{
  while (scan->state->key_lines_left > 0 && from < scan->length)
    {
      const char *line = scan->text + from;
      const char *feed = memchr (line, '\n', scan->length - from);
      gsize length = feed ? (gsize)(feed - line) : scan->length - from;
      const char *key_end = memmem (line, length, "-----END", strlen ("-----END"));
      mask_span (scan, from, key_end ? (gsize)(key_end - scan->text) : from + length);
      if (key_end != NULL)
        scan->state->key_lines_left = 0;
      else if (looks_like_key (line, length))
        scan->state->key_lines_left = KEY_LINES_AFTER_BASE64;
      else
        scan->state->key_lines_left--;
      from += length + 1;
    }
}

/* Masks the lines above the one at @key_end, back to the first that is no part of a key. */
static void
mask_key_above (Scan *scan, gsize key_end)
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
      mask_span (scan, top + (*top == '\n') - scan->text, feed - scan->text);
      top = feed;
    }
}

static int
on_cue (unsigned id, G_GNUC_UNUSED unsigned long long from, unsigned long long to,
        G_GNUC_UNUSED unsigned flags, void *data)
{
  Scan *scan = data;
  unsigned kind = id / MAX_CUES;
  gsize start = to - strlen (kinds[kind].cues[id % MAX_CUES]);
  if (start < scan->done)
    return 0;

  int found = pcre2_match (scan->engine->patterns[kind], (PCRE2_SPTR)scan->text, scan->length, start, 0,
                           scan->match, NULL);
  const PCRE2_SIZE *span = pcre2_get_ovector_pointer (scan->match);
  if (found < 0)
    return 0;

  if (kind == KIND_KEY_BEGIN)
    {
      scan->state->key_lines_left = KEY_HEADER_LINES;
      mask_key (scan, span[1]);
    }
  else if (kind == KIND_KEY_END)
    mask_key_above (scan, start);
  else
    mask_span (scan, span[0], span[1]);
  return 0;
}

void
secrets_mask_append (SecretState *state, const char *text, gsize length, GString *out)
{
  Scan scan = { get_engine (), pcre2_match_data_create (1, NULL), state, text, length, 0, out };
  mask_key (&scan, 0);
  hs_scan (scan.engine->cues, text, length, 0, get_scratch (scan.engine), on_cue, &scan);
  g_string_append_len (out, text + scan.done, length - scan.done);
  pcre2_match_data_free (scan.match);
}

char *
secrets_mask (const char *text)
{
  SecretState state = { 0 };
  GString *out = g_string_new (NULL);
  secrets_mask_append (&state, text, strlen (text), out);
  return g_string_free (out, FALSE);
}
