#include "bot/decide/ownership.h"

#include "bot/measure/suspects.h"
#include "bot/ports/store_links.h"

#define SUSPECTS_SHOWN 3
#define SUSPECT_REACH 0.6 /* of the top score */
/* Later lines are more likely to be effects. */
#define EARLY_LINES 3

static json_object *
clue_add (json_object *clues, const char *kind, const char *component)
{
  json_object *clue = json_append_object (clues);
  json_put_string (clue, "kind", kind);
  json_put_string (clue, "component", component);
  return clue;
}

/* The first thing that @text names, if all that it names has one owner. */
static Mention
sole_mention (const Owners *owners, const char *text)
{
  g_autoptr (GArray) mentions = owners_mentioned (owners, text ? text : "");
  for (guint i = 1; i < mentions->len; i++)
    if (!g_str_equal (g_array_index (mentions, Mention, i).component,
                      g_array_index (mentions, Mention, 0).component))
      return (Mention){ 0 };
  return mentions->len > 0 ? g_array_index (mentions, Mention, 0) : (Mention){ 0 };
}

static gboolean
log_clue_add (Dossier *dossier, json_object *ownership, json_object *clues, GError **error)
{
  g_autoptr (GPtrArray) lines =
      store_shared_lines (dossier->bot->store, dossier->subject, dossier->bot->now, error);
  if (lines == NULL)
    return FALSE;

  for (guint i = 0, examined = 0; i < lines->len && examined < EARLY_LINES; i++)
    {
      const UnusualLine *line = lines->pdata[i];
      if (line->console)
        continue;
      if (examined++ == 0)
        json_put (ownership, "first_line", unusual_line_to_json (line));
      Mention mention = sole_mention (dossier->owners, line->text);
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

static gboolean
suspect_clue_add (Dossier *dossier, json_object *ownership, json_object *clues, GError **error)
{
  json_object *shown = json_put_array (ownership, "suspects");
  json_object *onset = json_get (dossier->view, "onset");
  if (onset == NULL)
    return TRUE;

  SuspectRange range = { json_get_string (onset, "earliest"), json_get_string (onset, "latest") };
  g_autoptr (json_object) found =
      suspects_of_subject (dossier->bot, dossier->subject, range, dossier->assessment->findings.scope, error);
  if (found == NULL)
    return FALSE;

  double top_score = json_get_real (json_at (json_get (found, "suspects"), 0), "score");
  JSON_FOREACH (suspect, json_get (found, "suspects"))
    {
      if (json_length (shown) < SUSPECTS_SHOWN
          && json_get_real (suspect, "score") > SUSPECT_REACH * top_score)
        json_append (shown, json_object_get (suspect));
      const char *component = json_get_string (suspect, "component");
      if (json_get_bool (suspect, "confident") && component != NULL)
        json_put (clue_add (clues, "suspect", component), "change", json_object_get (suspect));
    }
  return TRUE;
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
  json_object_object_foreach (dossier->assessment->findings.scope, variant, values)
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

static void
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

static const char *
clues_winner (json_object *clues)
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
  return tied ? NULL : winner;
}

json_object *
ownership_weigh (Dossier *dossier, GError **error)
{
  g_autoptr (json_object) ownership = json_object_new_object ();
  g_autoptr (json_object) clues = json_object_new_array ();
  if (!log_clue_add (dossier, ownership, clues, error)
      || !suspect_clue_add (dossier, ownership, clues, error))
    return NULL;
  fix_clue_add (dossier, clues);
  scope_clue_add (dossier, clues);
  test_clue_add (dossier, clues);

  const char *owner = clues_winner (clues);
  json_put_string (ownership, "owner", owner);
  json_put (ownership, "clues", clues_for (clues, owner));
  return g_steal_pointer (&ownership);
}

const char *
ownership_named_in_failures (const Dossier *dossier)
{
  const char *owner = NULL;
  for (guint i = 0; i < dossier->links->len; i++)
    {
      const char *named =
          sole_mention (dossier->owners, ((const Link *)dossier->links->pdata[i])->text).component;
      if (named == NULL || (owner != NULL && !g_str_equal (owner, named)))
        return NULL;
      owner = named;
    }
  return owner;
}
