#include "bot/decide/ownership.h"

#include "bot/facts/suspects.h"
#include "bot/ports/store_runs.h"
#include "bot/triage/shared_lines.h"

#define SUSPECTS_SHOWN 3
#define SUSPECT_REACH 0.6 /* of the top score */
#define LEAD_FACTOR 1.5   /* over every other component's changes */
/* Later lines are more likely to be effects. */
#define EARLY_LINES 3
#define FAILURES_READ 8

static json_object *
clue_add (json_object *clues, const char *kind, const char *component)
{
  json_object *clue = json_append_object (clues);
  json_put_string (clue, "kind", kind);
  json_put_string (clue, "component", component);
  return clue;
}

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

static gboolean
log_clue_add (Dossier *dossier, json_object *ownership, json_object *clues, GError **error)
{
  g_autoptr (GPtrArray) lines =
      shared_lines_find (dossier->bot->store, dossier->subject, dossier->bot->now, error);
  if (lines == NULL)
    return FALSE;

  for (guint i = 0, examined = 0; i < lines->len && examined < EARLY_LINES; i++)
    {
      const UnusualLine *line = lines->pdata[i];
      if (line->console)
        continue;
      if (examined++ == 0)
        json_put (ownership, "first_line", unusual_line_to_json (line));
      OwnerMention mention = sole_mention (dossier->owners, line->text);
      if (mention.component == NULL)
        mention = sole_mention (dossier->owners, line->file);
      if (mention.component != NULL)
        {
          json_object *clue = clue_add (clues, "log", mention.component);
          json_put_string (clue, "name", mention.name);
          json_put (clue, "line", unusual_line_to_json (line));
          break;
        }
    }
  return TRUE;
}

/* Its repository's name, its owner and the variants are what the other clues go by, so they are no more
 * evidence. */
static gboolean
is_tied_by_content (json_object *suspect)
{
  static const char *const content[] = { "quote", "stack", "title", "path", "diff", NULL };
  gboolean tied = FALSE;
  JSON_FOREACH (reason, json_get (suspect, "reasons"))
    {
      if (g_str_equal (json_get_string (reason, "kind"), "harmless"))
        return FALSE;
      tied |= g_strv_contains (content, json_get_string (reason, "kind"));
    }
  return tied;
}

static gboolean
first_leads (json_object *suspects)
{
  json_object *first = json_at (suspects, 0);
  JSON_FOREACH (other, suspects)
    if (g_strcmp0 (json_get_string (other, "component"), json_get_string (first, "component")) != 0
        && LEAD_FACTOR * json_get_real (other, "score") > json_get_real (first, "score"))
      return FALSE;
  return is_tied_by_content (first);
}

/* The ranked changes of the onset's range, perhaps none. */
static json_object *
suspects_load (Dossier *dossier, GError **error)
{
  const OnsetNames *onset = &dossier->assessment->onset;
  if (!dossier->assessment->measurements.onset.found)
    return json_object_new_array ();

  SuspectRange range = { onset->earliest, onset->latest, onset->last_good };
  g_autoptr (json_object) found = suspects_of_subject (dossier->bot, dossier->subject, range,
                                                       dossier->assessment->measurements.scope, error);
  return json_object_get (json_get (found, "suspects"));
}

static void
suspects_put (json_object *ownership, json_object *suspects)
{
  json_object *shown = json_put_array (ownership, "suspects");
  double top_score = json_get_real (json_at (suspects, 0), "score");
  JSON_FOREACH (suspect, suspects)
    if (json_length (shown) < SUSPECTS_SHOWN && json_get_real (suspect, "score") > SUSPECT_REACH * top_score
        && json_length (json_get (suspect, "reasons")) > 0)
      json_append (shown, json_object_get (suspect));
}

static void
change_clue_add (json_object *clues, const char *kind, json_object *suspect)
{
  const char *component = json_get_string (suspect, "component");
  if (component != NULL)
    json_put (clue_add (clues, kind, component), "change", json_object_get (suspect));
}

static void
fix_clue_add (const Dossier *dossier, json_object *clues)
{
  g_autoptr (json_object) trail = dossier->bug ? fix_trail_to_json (dossier->assessment->trail) : NULL;
  json_object *chosen = NULL;
  const char *owner = NULL;
  JSON_FOREACH (fix, json_get (trail, "fixes"))
    {
      const char *component = owners_of_repository (dossier->owners, json_get_string (fix, "repository"));
      if (component == NULL || json_get (fix, "reverted_by") != NULL)
        continue;
      if (owner != NULL && !g_str_equal (owner, component))
        return;
      owner = component;
      chosen = fix;
    }
  if (owner != NULL)
    json_put (clue_add (clues, "fix", owner), "change", json_object_get (chosen));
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
scope_clue_add (const Dossier *dossier, json_object *clues)
{
  json_object_object_foreach (dossier->assessment->measurements.scope, variant, values)
    {
      const char *value = json_object_get_string (json_at (values, 0));
      const char *owner = json_length (values) == 1 ? owner_of_word (dossier->bot->config, value) : NULL;
      if (owner != NULL)
        {
          json_object *clue = clue_add (clues, "scope", owner);
          json_put_string (clue, "variant", variant);
          json_put_string (clue, "value", value);
          return;
        }
    }
}

static gboolean
test_clue_add (const Dossier *dossier, json_object *clues)
{
  const char *test = NULL;
  guint runs = 0;
  for (guint i = 0; i < dossier->links->len; i++)
    {
      const Link *link = dossier->links->pdata[i];
      test = test ? test : link->test;
      runs += test != NULL && g_strcmp0 (test, link->test) == 0;
    }
  const char *owner = 2 * runs > dossier->links->len ? owners_of_test (dossier->owners, test) : NULL;
  if (owner != NULL)
    json_put_string (clue_add (clues, "test", owner), "test", test);
  return owner != NULL;
}

/* What the line of @link names, or else the rest of its failure. */
static gboolean
failure_mention (const Dossier *dossier, const Link *link, OwnerMention *out_mention, GError **error)
{
  *out_mention = sole_mention (dossier->owners, link->text);
  if (out_mention->component != NULL || link->test == NULL)
    return TRUE;

  g_autoptr (GPtrArray) failures = store_run_failures (dossier->bot->store, link->run, error);
  for (guint i = 0; failures != NULL && i < failures->len; i++)
    if (g_str_equal (((const Failure *)failures->pdata[i])->test, link->test))
      *out_mention = sole_mention (dossier->owners, ((const Failure *)failures->pdata[i])->text);
  return failures != NULL;
}

/* Only when the latest failures all name the same component: changing victims say nothing of the cause. */
static gboolean
symptom_clue_add (const Dossier *dossier, json_object *clues, GError **error)
{
  OwnerMention agreed = { 0 };
  for (guint i = 0; i < MIN (dossier->links->len, FAILURES_READ); i++)
    {
      OwnerMention mention;
      if (!failure_mention (dossier, dossier->links->pdata[i], &mention, error))
        return FALSE;
      if (mention.component == NULL || (i > 0 && !g_str_equal (agreed.component, mention.component)))
        return TRUE;
      agreed = mention;
    }
  if (agreed.component != NULL)
    json_put_string (clue_add (clues, "symptom", agreed.component), "name", agreed.name);
  return TRUE;
}

static json_object *
clues_for (json_object *clues, const char *component)
{
  json_object *found = json_object_new_array ();
  JSON_FOREACH (clue, clues)
    if (component != NULL && g_ascii_strcasecmp (json_get_string (clue, "component"), component) == 0)
      json_append (found, json_object_get (clue));
  return found;
}

/* With @must_choose, the earlier clue breaks a tie. */
static const char *
clues_winner (json_object *clues, gboolean must_choose)
{
  const char *winner = NULL;
  gsize most = 0;
  gboolean tied = FALSE;
  JSON_FOREACH (clue, clues)
    {
      const char *component = json_get_string (clue, "component");
      g_autoptr (json_object) own = clues_for (clues, component);
      if (json_length (own) > most)
        {
          winner = component;
          most = json_length (own);
          tied = FALSE;
        }
      else if (winner != NULL && json_length (own) == most && g_ascii_strcasecmp (component, winner) != 0)
        tied = TRUE;
    }
  return tied && !must_choose ? NULL : winner;
}

json_object *
ownership_weigh (Dossier *dossier, GError **error)
{
  g_autoptr (json_object) suspects = suspects_load (dossier, error);
  if (suspects == NULL)
    return NULL;
  g_autoptr (json_object) ownership = json_object_new_object ();
  suspects_put (ownership, suspects);

  /* The weightiest first. */
  g_autoptr (json_object) clues = json_object_new_array ();
  json_object *first = json_at (suspects, 0);
  gboolean is_unfiled = dossier->cluster != NULL;
  if (json_get_bool (first, "confident"))
    change_clue_add (clues, "suspect", first);
  fix_clue_add (dossier, clues);
  if (!log_clue_add (dossier, ownership, clues, error)
      || (!test_clue_add (dossier, clues) && is_unfiled && !symptom_clue_add (dossier, clues, error)))
    return NULL;
  if (!json_get_bool (first, "confident") && first_leads (suspects))
    change_clue_add (clues, "lead", first);
  scope_clue_add (dossier, clues);

  const char *owner = clues_winner (clues, is_unfiled);
  json_put_string (ownership, "owner", owner);
  json_put (ownership, "clues", clues_for (clues, owner));
  return g_steal_pointer (&ownership);
}

gsize
ownership_firm_clues (json_object *ownership)
{
  gsize count = 0;
  JSON_FOREACH (clue, json_get (ownership, "clues"))
    count += !g_str_equal (json_get_string (clue, "kind"), "lead");
  return count;
}
