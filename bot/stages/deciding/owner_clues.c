#include "bot/stages/deciding/owner_clues.h"

#include "bot/facts/suspects.h"
#include "bot/match/clusters/shared_lines.h"
#include "bot/ports/store_runs.h"

#define SUSPECTS_SHOWN 3
#define SUSPECT_REACH 0.6 /* of the top score */
/* Later lines are more likely to be effects. */
#define EARLY_LINES 3
#define FAILURES_READ 8

/* The first thing that @text names, if all that it names has one owner. */
static OwnerMention
sole_mention (const Owners *owners, const char *text)
{
  g_autoptr (GArray) mentions = owners_mentioned (owners, text ? text : "");
  for (guint i = 1; i < mentions->len; i++)
    if (!g_str_equal (g_array_index (mentions, OwnerMention, i).component,
                      g_array_index (mentions, OwnerMention, 0).component))
      return (OwnerMention){ 0 };
  return mentions->len > 0 ? g_array_index (mentions, OwnerMention, 0) : (OwnerMention){ 0 };
}

static void
log_clue_find (OwnerClues *clues, const Owners *owners)
{
  for (guint i = 0, examined = 0; i < clues->lines->len && examined < EARLY_LINES; i++)
    {
      const UnusualLine *line = clues->lines->pdata[i];
      if (line->console)
        continue;
      if (examined++ == 0)
        clues->first_line = line;
      OwnerMention mention = sole_mention (owners, line->text);
      if (mention.component == NULL)
        mention = sole_mention (owners, line->file);
      if (mention.component != NULL)
        {
          clues->evidence.log = mention.component;
          clues->log_name = mention.name;
          clues->log_line = line;
          return;
        }
    }
}

/* Its repository's name, its owner and the variants are what the other clues go by, so they are no more
 * evidence. */
static gboolean
is_tied_by_content (json_object *suspect)
{
  static const char *const content[] = { "quote", "stack", "function", "removed", "tested",
                                         "title", "path",  "diff",     NULL };
  gboolean tied = FALSE;
  JSON_FOREACH (reason, json_get (suspect, "reasons"))
    {
      if (g_str_equal (json_get_string (reason, "kind"), "harmless"))
        return FALSE;
      tied |= g_strv_contains (content, json_get_string (reason, "kind"));
    }
  return tied;
}

/* The ranked changes of the onset's range, perhaps none. */
static gboolean
suspects_load (OwnerClues *clues, Bot *bot, const Assessment *assessment, GError **error)
{
  const OnsetNames *onset = &assessment->onset;
  if (!assessment->measurements.onset.found)
    return TRUE;

  SuspectRange range = { onset->earliest, onset->latest, onset->last_good };
  g_autoptr (json_object) found =
      suspects_of_subject (bot, assessment->subject, range, &assessment->measurements.scope, error);
  if (found == NULL)
    return FALSE;

  clues->suspects = json_object_get (json_get (found, "suspects"));
  SuspectedChange *changes = g_new (SuspectedChange, json_length (clues->suspects));
  clues->evidence.suspects = changes;
  JSON_FOREACH (suspect, clues->suspects)
    changes[clues->evidence.n_suspects++] =
        (SuspectedChange){ json_get_string (suspect, "component"), json_get_real (suspect, "score"),
                           json_get_bool (suspect, "confident"), is_tied_by_content (suspect) };
  return TRUE;
}

/* Only when all the fixes that stand have one owner. */
static void
fix_clue_find (OwnerClues *clues, const Owners *owners, const FixTrail *trail)
{
  g_autoptr (json_object) followed = fix_trail_to_json (trail);
  json_object *chosen = NULL;
  const char *owner = NULL;
  JSON_FOREACH (fix, json_get (followed, "fixes"))
    {
      const char *component = owners_of_repository (owners, json_get_string (fix, "repository"));
      if (component == NULL || json_get (fix, "reverted_by") != NULL)
        continue;
      if (owner != NULL && !g_str_equal (owner, component))
        return;
      owner = component;
      chosen = fix;
    }
  clues->evidence.fix = owner;
  clues->fix = json_object_get (chosen);
}

static gboolean
names_have_word (char *const *names, const char *word)
{
  for (; *names != NULL; names++)
    {
      g_auto (GStrv) parts = g_strsplit_set (*names, "/-_.", -1);
      if (g_strv_contains ((const char *const *)parts, word))
        return TRUE;
    }
  return FALSE;
}

/* The one component with @word in the name of a repository or namespace, as ovn is in ovn-kubernetes. */
static const char *
owner_of_word (const Config *config, const char *word)
{
  const char *owner = NULL;
  for (guint i = 0; i < config->components->len; i++)
    {
      const ComponentConfig *component = config->components->pdata[i];
      if (!names_have_word (component->repos, word) && !names_have_word (component->namespaces, word))
        continue;
      if (owner != NULL)
        return NULL;
      owner = component->name;
    }
  return owner;
}

static void
scope_clue_find (OwnerClues *clues, const Config *config, const Measurements *measurements)
{
  for (guint i = 0; i < measurements->scope.length; i++)
    {
      const ScopeTerm *term = &measurements->scope.terms[i];
      if (g_strv_length (term->values) != 1)
        continue;
      clues->variant = term->variant;
      clues->value = term->values[0];
      clues->evidence.scope = owner_of_word (config, clues->value);
      if (clues->evidence.scope != NULL)
        return;
    }
}

/* What the line of @link names, or else the rest of its failure. */
static gboolean
failure_mention (Store *store, const Owners *owners, const Link *link, OwnerMention *out_mention,
                 GError **error)
{
  *out_mention = sole_mention (owners, link->text);
  if (out_mention->component != NULL || link->test == NULL)
    return TRUE;

  g_autoptr (GPtrArray) failures = store_run_failures (store, link->run, error);
  for (guint i = 0; failures != NULL && i < failures->len; i++)
    {
      const Failure *failure = failures->pdata[i];
      if (g_str_equal (failure->test, link->test))
        *out_mention = sole_mention (owners, failure->text);
    }
  return failures != NULL;
}

/* Only when the latest failures all name the same component: changing victims say nothing of the cause. */
static gboolean
symptom_clue_find (OwnerClues *clues, Store *store, const Owners *owners, const GPtrArray *links,
                   GError **error)
{
  OwnerMention agreed = { 0 };
  for (guint i = 0; i < MIN (links->len, FAILURES_READ); i++)
    {
      OwnerMention mention;
      if (!failure_mention (store, owners, links->pdata[i], &mention, error))
        return FALSE;
      if (mention.component == NULL || (i > 0 && !g_str_equal (agreed.component, mention.component)))
        return TRUE;
      agreed = mention;
    }
  clues->evidence.symptom = agreed.component;
  clues->symptom_name = agreed.name;
  return TRUE;
}

OwnerClues *
owner_clues_load (Bot *bot, Owners *owners, const Assessment *assessment, const GPtrArray *links,
                  GError **error)
{
  g_autoptr (OwnerClues) clues = g_new0 (OwnerClues, 1);
  clues->lines = shared_lines_find (bot->store, assessment->subject, bot->now, error);
  if (clues->lines == NULL || !suspects_load (clues, bot, assessment, error)
      || !symptom_clue_find (clues, bot->store, owners, links, error))
    return NULL;

  log_clue_find (clues, owners);
  scope_clue_find (clues, bot->config, &assessment->measurements);
  if (assessment->trail != NULL)
    fix_clue_find (clues, owners, assessment->trail);
  clues->test = links_main_test (links);
  if (clues->test != NULL)
    clues->evidence.test = owners_of_test (owners, clues->test);
  return g_steal_pointer (&clues);
}

void
owner_clues_free (OwnerClues *clues)
{
  g_free ((SuspectedChange *)clues->evidence.suspects);
  json_object_put (clues->suspects);
  json_object_put (clues->fix);
  g_clear_pointer (&clues->lines, g_ptr_array_unref);
  g_free (clues);
}

static void
suspects_put (json_object *view, json_object *suspects)
{
  json_object *shown = json_put_array (view, "suspects");
  double top_score = json_get_real (json_at (suspects, 0), "score");
  JSON_FOREACH (suspect, suspects)
    if (json_length (shown) < SUSPECTS_SHOWN && json_get_real (suspect, "score") > SUSPECT_REACH * top_score
        && json_length (json_get (suspect, "reasons")) > 0)
      json_append (shown, json_object_get (suspect));
}

static void
clue_put (json_object *entry, OwnerClue clue, const OwnerClues *clues)
{
  static const char *const kinds[] = { "suspect", "fix", "log", "test", "symptom", "lead", "scope" };
  json_put_string (entry, "kind", kinds[clue]);
  switch (clue)
    {
    case OWNER_CLUE_SUSPECT:
    case OWNER_CLUE_LEAD:
      json_put (entry, "change", json_object_get (json_at (clues->suspects, 0)));
      break;
    case OWNER_CLUE_FIX:
      json_put (entry, "change", json_object_get (clues->fix));
      break;
    case OWNER_CLUE_LOG:
      json_put_string (entry, "name", clues->log_name);
      json_put (entry, "line", unusual_line_to_json (clues->log_line));
      break;
    case OWNER_CLUE_TEST:
      json_put_string (entry, "test", clues->test);
      break;
    case OWNER_CLUE_SYMPTOM:
      json_put_string (entry, "name", clues->symptom_name);
      break;
    default:
      json_put_string (entry, "variant", clues->variant);
      json_put_string (entry, "value", clues->value);
    }
}

void
owner_clues_put (json_object *view, const OwnerClues *clues, const Ownership *ownership)
{
  json_put_string (view, "owner", ownership->owner);
  json_object *entries = json_put_array (view, "clues");
  for (OwnerClue clue = 0; clue < OWNER_CLUE_COUNT; clue++)
    if (ownership->agrees[clue])
      {
        json_object *entry = json_append_object (entries);
        json_put_string (entry, "component", ownership->owner);
        clue_put (entry, clue, clues);
      }
  suspects_put (view, clues->suspects);
  if (clues->first_line != NULL)
    json_put (view, "first_line", unusual_line_to_json (clues->first_line));
  json_put_bool (view, "first_line_is_clue",
                 ownership->agrees[OWNER_CLUE_LOG] && clues->log_line == clues->first_line);
}
