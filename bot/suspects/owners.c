#include "bot/suspects/owners.h"

#include "bot/model/payload.h"

#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-"
#define MAX_NAME_BYTES 128
#define OPERATOR "operator"

struct Owners
{
  const GPtrArray *components;
  GStrv tags;
  GHashTable *by_name[MENTION_TEST]; /* lower-case name to component */
  GStringChunk *strings;
};

static void
add_name (Owners *owners, MentionKind kind, const char *name, const char *component)
{
  g_autofree char *url = kind == MENTION_REPOSITORY ? repository_url_normalize (name) : NULL;
  g_autofree char *key = g_ascii_strdown (url != NULL ? repository_name (url) : name, -1);
  if (component != NULL && !g_hash_table_contains (owners->by_name[kind], key))
    g_hash_table_insert (owners->by_name[kind], g_string_chunk_insert (owners->strings, key),
                         g_string_chunk_insert_const (owners->strings, component));
}

static void
add_names (Owners *owners, MentionKind kind, GStrv names, const char *component)
{
  for (; *names != NULL; names++)
    add_name (owners, kind, *names, component);
}

/* @name as the configuration spells it, where it has that component. */
static const char *
usual_spelling (const Owners *owners, const char *name)
{
  for (guint i = 0; name != NULL && i < owners->components->len; i++)
    {
      const ComponentConfig *component = owners->components->pdata[i];
      if (g_ascii_strcasecmp (component->name, name) == 0)
        return component->name;
    }
  return name;
}

Owners *
owners_new (const Config *config)
{
  Owners *owners = g_new0 (Owners, 1);
  owners->components = config->components;
  owners->tags = config->suspects.component_tags;
  owners->strings = g_string_chunk_new (MAX_NAME_BYTES);
  for (gsize kind = 0; kind < G_N_ELEMENTS (owners->by_name); kind++)
    owners->by_name[kind] = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < owners->components->len; i++)
    {
      const ComponentConfig *component = owners->components->pdata[i];
      add_names (owners, MENTION_REPOSITORY, component->repos, component->name);
      add_names (owners, MENTION_NAMESPACE, component->namespaces, component->name);
      add_names (owners, MENTION_OPERATOR, component->operators, component->name);
    }
  return owners;
}

void
owners_add_repository (Owners *owners, const char *url, const char *component)
{
  add_name (owners, MENTION_REPOSITORY, url, usual_spelling (owners, component));
}

void
owners_free (Owners *owners)
{
  for (gsize kind = 0; kind < G_N_ELEMENTS (owners->by_name); kind++)
    g_hash_table_unref (owners->by_name[kind]);
  g_string_chunk_free (owners->strings);
  g_free (owners);
}

/* Its component is NULL when nobody owns the name. */
static OwnerMention
look_up (const Owners *owners, MentionKind kind, const char *name, gsize length)
{
  char key[MAX_NAME_BYTES + 1] = "";
  for (gsize i = 0; length <= MAX_NAME_BYTES && i < length; i++)
    key[i] = g_ascii_tolower (name[i]);

  OwnerMention mention = { .kind = kind };
  g_hash_table_lookup_extended (owners->by_name[kind], key, (gpointer *)&mention.name,
                                (gpointer *)&mention.component);
  return mention;
}

const char *
owners_of_repository (const Owners *owners, const char *repository)
{
  g_autofree char *url = repository_url_normalize (repository);
  return look_up (owners, MENTION_REPOSITORY, repository_name (url), strlen (repository_name (url)))
      .component;
}

/* The NAME in a tag that goes on as NAME] or "NAME / SUBCOMPONENT"], or NULL. */
static char *
tagged_component (const char *test, GStrv openings)
{
  for (gsize i = 0; openings[i] != NULL; i++)
    {
      const char *start = strcasestr (test, openings[i]);
      if (start == NULL || strchr (start, ']') == NULL)
        continue;

      start += strlen (openings[i]);
      start += strspn (start, " \"'");
      g_autofree char *name = g_strchomp (g_strndup (start, strcspn (start, "]\"'/")));
      if (*name != '\0' && g_ascii_strcasecmp (name, "unknown") != 0)
        return g_steal_pointer (&name);
    }
  return NULL;
}

const char *
owners_of_test (Owners *owners, const char *test)
{
  for (guint i = 0; i < owners->components->len; i++)
    {
      const ComponentConfig *component = owners->components->pdata[i];
      for (GStrv part = component->tests; *part != NULL; part++)
        {
          g_autofree char *pattern = g_strconcat ("*", *part, "*", NULL);
          if (g_pattern_match_simple (pattern, test))
            return component->name;
        }
    }

  g_autofree char *tagged = tagged_component (test, owners->tags);
  return tagged != NULL ? g_string_chunk_insert_const (owners->strings, usual_spelling (owners, tagged))
                        : NULL;
}

typedef struct
{
  const char *start;
  gsize length;
} TextName;

static gboolean
name_ends_with (TextName name, const char *ending)
{
  gsize length = strlen (ending);
  return name.length >= length
         && g_ascii_strncasecmp (name.start + name.length - length, ending, length) == 0;
}

/* A bare "network" or "console" is just a word, so an operator counts only next to the word for one. */
static OwnerMention
operator_mention (const Owners *owners, TextName before, TextName name)
{
  TextName none = { NULL, 0 }, meant = none;
  gboolean beside =
      before.start != NULL && name.start - (before.start + before.length) <= (gssize)strlen (" \\\"");
  if (name_ends_with (name, "-" OPERATOR))
    meant = (TextName){ name.start, name.length - strlen ("-" OPERATOR) };
  else if (beside && (name_ends_with (before, OPERATOR) || name_ends_with (before, OPERATOR "s")))
    meant = name;
  else if (beside && name.length == strlen (OPERATOR) && name_ends_with (name, OPERATOR))
    meant = before;

  /* The name may have more before it, as in cluster-dns-operator. */
  OwnerMention mention = look_up (owners, MENTION_OPERATOR, meant.start, meant.length);
  const char *dash = meant.start == name.start && meant.length < name.length
                         ? memchr (meant.start, '-', meant.length)
                         : NULL;
  if (mention.component == NULL && dash != NULL)
    mention = look_up (owners, MENTION_OPERATOR, dash + 1, meant.start + meant.length - dash - 1);
  return mention;
}

static void
note_mention (GArray *mentions, OwnerMention mention)
{
  for (guint i = 0; mention.component != NULL && i < mentions->len; i++)
    if (g_array_index (mentions, OwnerMention, i).name == mention.name)
      return;
  if (mention.component != NULL)
    g_array_append_val (mentions, mention);
}

GArray *
owners_mentioned (const Owners *owners, const char *text)
{
  GArray *mentions = g_array_new (FALSE, FALSE, sizeof (OwnerMention));
  TextName before = { NULL, 0 };
  for (const char *at = text; *(at += strcspn (at, NAME_CHARACTERS)) != '\0'; at += before.length)
    {
      TextName name = { at, strspn (at, NAME_CHARACTERS) };
      note_mention (mentions, look_up (owners, MENTION_NAMESPACE, name.start, name.length));
      note_mention (mentions, operator_mention (owners, before, name));
      if (before.start != NULL && at[-1] == '/')
        note_mention (mentions,
                      look_up (owners, MENTION_REPOSITORY, before.start, at + name.length - before.start));
      before = name;
    }
  return mentions;
}
