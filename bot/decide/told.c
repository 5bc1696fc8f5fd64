#include "bot/decide/told.h"

void
told_note_sighting (Action *action, const PolicyInput *input, const Action *previous)
{
  action->facts = json_object_new_object ();
  json_object *seen = json_put_object (action->facts, "seen");
  if (previous != NULL)
    json_merge (seen, json_get (previous->facts, "seen"));
  for (guint i = 0; i < input->variants->len; i++)
    {
      const VariantRuns *variant = &g_array_index (input->variants, VariantRuns, i);
      json_put_int (seen, variant->name, variant->runs);
    }
  json_put_string (action->facts, "trend", trend_direction_name (input->trend));
}

gboolean
told_of_variant (const Action *action, const char *name)
{
  return json_get (json_get (action->facts, "seen"), name) != NULL;
}

gboolean
told_of_trend (const Action *action, TrendDirection trend)
{
  return g_strcmp0 (json_get_string (action->facts, "trend"), trend_direction_name (trend)) == 0;
}

void
told_note_statement (Action *action, const PolicyInput *input)
{
  action->facts = json_object_new_object ();
  json_put_string (action->facts, "fingerprint", input->statement_fingerprint);
  json_put_bool (action->facts, "complete", input->open_questions == 0);
}

gboolean
told_this_statement (const Action *action, const PolicyInput *input)
{
  return g_strcmp0 (json_get_string (action->facts, "fingerprint"), input->statement_fingerprint) == 0;
}

gboolean
told_every_answer (const Action *action)
{
  return json_get_bool (action->facts, "complete");
}
