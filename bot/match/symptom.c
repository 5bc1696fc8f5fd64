#include "bot/match/symptom.h"

#include "bot/text/keys.h"
#include "bot/text/same.h"
#include "bot/text/test_name.h"

#define MAX_KEYED_STATEMENTS 12
#define ENOUGH_KEYS 4
#define RIVAL_SUBSTANCE 2.5

SymptomId
symptom_identify (const Fault *fault)
{
  SymptomId id = digest_pair (0, digest_line (fault->test != NULL ? fault->test : ""));
  for (guint i = 0; i < fault->lines->len; i++)
    {
      const Line *line = line_at (fault->lines, i);
      id = digest_pair (digest_pair (id, line->number), digest_line (line->text));
      if (line->values != NULL && line->kind != LINE_OUTPUT)
        id = digest_pair (id, digest_line (line->values));
    }
  return id;
}

static void
add_group (GArray *groups, const GArray *keys)
{
  for (guint i = 0; i < keys->len; i++)
    g_array_append_vals (groups, &(guint32){ MAX (g_array_index (keys, gint64, i), 1) }, 1);
  g_array_append_vals (groups, &(guint32){ 0 }, 1);
}

void
keys_add_group (GArray *groups, const Statement *statement)
{
  g_autoptr (GArray) keys = g_array_new (FALSE, FALSE, sizeof (gint64));
  statement_keys (statement, keys);
  add_group (groups, keys);
}

static void
add_lone_key (GArray *groups, Term term)
{
  g_array_append_vals (groups, (guint32[]){ MAX (term, 1), 0 }, 2);
}

static void
add_line_group (GArray *groups, const Line *line)
{
  g_autoptr (GArray) keys = line_keys (line);
  add_group (groups, keys);
}

static GArray *
key_groups (const Fault *fault)
{
  GArray *groups = g_array_new (FALSE, FALSE, sizeof (guint32));
  for (guint i = 0; i < MIN (fault->statements->len, MAX_KEYED_STATEMENTS); i++)
    keys_add_group (groups, statement_at (fault, i));
  if (values_key (fault_cause (fault)) != 0)
    add_lone_key (groups, values_key (fault_cause (fault)));
  if (fault->test != NULL)
    {
      Line *name = line_of_test (fault->test);
      add_line_group (groups, name);
      line_free (name);
    }
  const Statement *cause = fault_cause (fault);
  for (guint i = 1; cause != NULL && i < MIN (cause->lines->len, MAX_KEYED_DETAILS); i++)
    add_line_group (groups, line_at (cause->lines, i));
  g_autoptr (GArray) lone = fault_lone_keys (fault);
  for (guint i = 0; i < lone->len; i++)
    add_lone_key (groups, g_array_index (lone, gint64, i));
  if (fault->n_frames > 0 && fault->frames[0].function != NULL)
    add_lone_key (groups, frame_key (&fault->frames[0]));
  return groups;
}

/* A comparison has its own values, and is never scaffolding. */
static LineHash
find_rival (const Fault *fault)
{
  const Statement *cause = fault_cause (fault);
  for (guint i = 1; i < fault->statements->len && *cause->values == '\0' && !fault_is_crash (fault); i++)
    {
      const Statement *other = statement_at (fault, i);
      if (other->role == STATEMENT_OTHER && other->line->kind == LINE_MESSAGE
          && other->substance >= RIVAL_SUBSTANCE && !(other->line->traits & TRAIT_MINOR)
          && texts_common_words (cause->text, other->text) < 2)
        return text_root (other->text);
    }
  return 0;
}

void
symptom_describe (Symptom *symptom, const Fault *fault)
{
  const Statement *cause = fault_cause (fault);
  const Line *main = fault_main_line (fault);
  symptom->headline = g_strdup (cause != NULL ? cause->text : main != NULL ? main->text : "");
  symptom->main_line = digest_line (main != NULL ? main->text : "");
  symptom->main_number = main != NULL ? main->number : 0;
  gboolean is_fault = symptom->is_failure || (main != NULL && main->kind == LINE_MESSAGE);
  symptom->root = is_fault ? text_root (symptom->headline) : 0;
  symptom->rival = cause != NULL ? find_rival (fault) : 0;
  symptom->values = fault_digest_values (fault);
  symptom->test_key = test_name_key (fault->test);
  symptom->keys = key_groups (fault);
  /* A test that crashed without a word, or that compared two small numbers, has still said what it could. */
  gboolean is_silent = cause == NULL || cause->line->kind == LINE_OUTPUT;
  symptom->vague = fault_is_generic (fault) && fault->n_frames == 0
                   && (is_silent ? fault->gave_up : *cause->values == '\0');
}

guint
keys_needed (guint count)
{
  return MIN ((count + 1) / 2, ENOUGH_KEYS);
}

gboolean
keys_reach (const guint32 *keys, gsize count, GHashTable *terms)
{
  guint size = 0, found = 0;
  for (gsize i = 0; i < count; i++)
    if (keys[i] != 0)
      {
        size++;
        found += g_hash_table_contains (terms, GUINT_TO_POINTER (keys[i]));
      }
    else if (size > 0 && found >= keys_needed (size))
      return TRUE;
    else
      size = found = 0;
  return FALSE;
}
