#include "bot/text/stop_words.h"

#include "bot/text/shape.h"

#define MAX_LISTED_LENGTH 20
#define SLOTS 4096 /* several times as many as the lists have words */

static const char filler[] =
    "a an the of to in on at by for from with as is are was were be been being has have had do does did "
    "and or but if then than that this these those it its s t will would can could may must should into";

static const char faults[] =
    "abort aborted aborting assert assertion broken cannot cant conflict corrupt corrupted couldn crash "
    "crashed crashing deadlock degraded denied died err error errors exceeded exception exhausted expired "
    "fail failed failing fails failure failures fatal fault forbidden illegal incompatible insufficient "
    "invalid undeclared killed lost malformed mismatch mismatched missed missing not oomkilled overflow "
    "overflowed panic panicked refused rejected segfault sigabrt sigbus sigkill sigsegv stuck timed "
    "timeout unable unauthorized unavailable uncaught undefined unexpected unexpectedly unhandled "
    "unhealthy unimplemented unknown unreachable unready unrecognized unresolved unsupported violate wrong";

/* What runners say of any comparison. */
static const char assertions[] =
    "assertequal assertequals asserttrue assertfalse assertthat deep deepequal differ diff equal equality "
    "equals left right strictly tobe toequal values wanted";

static const char personal[] =
    "actually afaict anyone apparently appears believe btw definitely fyi guess hi hello hope i ideas imo "
    "likely looking looks maybe me my obviously our perhaps presumably probably really reproduce saw seeing "
    "seem seemed seems seen someone sorry sure suspect thank thanks think tried us we wonder";

static const char common[] =
    "about access actual add added address after again against all already also another any api app "
    "application apply argument attempt available back bad because before between body both bug build "
    "building call called case caused change changed changes check checking client close closed cluster "
    "code command complete completed condition config configuration connect connection container containers "
    "context continue controller create created creating current data default delete deleted deployment "
    "desc description details directory doesn done down due during each e2e empty end event events every "
    "execute executing exist exists exit exited expect expected false file files find finish finished first "
    "following found function get getting go got host how http https id image index info information "
    "input install instead internal issue job just key kind last least level like line list load log logs "
    "long main make many match message method minutes more msg name namespace need needs new next nil no "
    "node nodes none note now ns null number object occurred off ok old once one only open operation "
    "operator other out output over path pending phase please pod pods port possible problem process "
    "progress project re read ready reason received release remove report request required resource "
    "resources response result results retry retrying return returned run running runs same second seconds "
    "see server service set setup show since size skipping so some source stack start started starting "
    "state status step steps still stop stopped string success successfully such sync syncing system task "
    "test tests there they thread time times too took trace true try trying two type until up update "
    "updated updating upgrade url use used user using v1 value version wait waiting want warning what when "
    "where which while within without work working write yet you your";

const char *const stock_phrases[] = {
  /* Kubernetes and its tests */
  "timed out waiting for the condition",
  "the server is currently unable to handle the request",
  "the server could not find the requested resource",
  "the server was unable to return a response in the time allotted but may still be processing the request",
  "the object has been modified please apply your changes to the latest version and try again",
  "operation cannot be fulfilled on",
  "error from server",
  "unable to connect to the server",
  "did you specify the right host or port",
  "error syncing pod",
  "back-off restarting failed container",
  "containers with unready status",
  "readiness probe failed",
  "liveness probe failed",
  "command terminated with exit code",
  "client rate limiter wait returned an error",
  "unexpected error",
  "an error occurred",
  "errors errorstring",
  "expected bool false to be true",
  "expected bool true to be false",
  "to equal",
  "observed a panic",
  /* Go and gRPC */
  "context deadline exceeded",
  "context canceled",
  "dial tcp",
  "read tcp",
  "write tcp",
  "i o timeout",
  "net http request canceled",
  "while waiting for connection",
  "client timeout exceeded while awaiting headers",
  "net http tls handshake timeout",
  "http2 client connection lost",
  "use of closed network connection",
  "unexpected eof",
  "rpc error code",
  "deadlineexceeded desc",
  "notfound desc",
  "unknown desc",
  "unavailable desc",
  "transport is closing",
  "runtime error invalid memory address or nil pointer dereference",
  "runtime error index out of range",
  "runtime error slice bounds out of range",
  "signal sigsegv segmentation violation",
  /* The operating system */
  "connect connection refused",
  "connection refused",
  "connection reset by peer",
  "connection timed out",
  "an existing connection was forcibly closed by the remote host",
  "no connection could be made because the target machine actively refused it",
  "the process cannot access the file because it is being used by another process",
  "no route to host",
  "no such host",
  "network is unreachable",
  "broken pipe",
  "no such file or directory",
  "permission denied",
  "operation not permitted",
  "resource temporarily unavailable",
  "device or resource busy",
  "no space left on device",
  "too many open files",
  "address already in use",
  "out of memory",
  "segmentation fault",
  "core dumped",
  "command not found",
  "exit status 1",
  "exit status 2",
  "exit code 1",
  "non-zero exit",
  /* HTTP, and other runtimes */
  "internal server error",
  "service unavailable",
  "bad gateway",
  "gateway timeout",
  "traceback most recent call last",
  "java lang",
  "nullpointerexception",
  "assertionerror",
  "runtimeexception",
  "assertion failed",
  "err_assertion",
  "expected values to be strictly equal",
  "expected values to be strictly deep-equal",
  "expected equality of these values",
  "object is equality",
  "stack backtrace",
  "exceeded timeout of",
  "timeout of ms exceeded",
  "expectation failed",
  "object is equality",
  "internal compiler error",
  NULL,
};

typedef struct
{
  const char *word; /* not NUL-terminated */
  guint length;
  Usage usage;
} Listed;

/* The slot that holds @lower, or the empty one where it belongs. Every word of every line is looked up, and
 * a GHashTable is too slow for that. */
static Listed *
find_slot (Listed *table, const char *lower, gsize length)
{
  guint hash = 0;
  for (gsize i = 0; i < length; i++)
    hash = hash * 33 + lower[i];
  for (guint slot = hash % SLOTS;; slot = (slot + 1) % SLOTS)
    if (table[slot].word == NULL
        || (table[slot].length == length && memcmp (table[slot].word, lower, length) == 0))
      return &table[slot];
}

static void
add_words (Listed *table, const char *list, Usage usage)
{
  for (const char *word = list; *word != '\0';)
    {
      gsize length = strcspn (word, " ");
      *find_slot (table, word, length) = (Listed){ word, length, usage };
      word += length + (word[length] == ' ');
    }
}

static Listed *
usage_table (void)
{
  static Listed *table;
  if (g_once_init_enter (&table))
    {
      Listed *words = g_new0 (Listed, SLOTS);
      add_words (words, common, USAGE_COMMON);
      add_words (words, assertions, USAGE_COMMON);
      add_words (words, filler, USAGE_COMMON | USAGE_FILLER);
      add_words (words, faults, USAGE_COMMON | USAGE_FAULT);
      add_words (words, personal, USAGE_COMMON | USAGE_PERSONAL);
      g_once_init_leave (&table, words);
    }
  return table;
}

Usage
stop_word_usage (const char *word, gsize length)
{
  char lower[MAX_LISTED_LENGTH];
  if (length > MAX_LISTED_LENGTH)
    return 0;
  for (gsize i = 0; i < length; i++)
    lower[i] = shape_lower (word[i]);
  return find_slot (usage_table (), lower, length)->usage;
}
