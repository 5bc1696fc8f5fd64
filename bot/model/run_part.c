#include "bot/model/run_part.h"

static void
run_part_free (gpointer data)
{
  RunPart *part = data;
  g_free (part->name);
  g_free (part->stored_as);
  g_free (part->origin);
  json_object_put (part->variants);
  g_free (part->problems);
  g_clear_pointer (&part->cases, g_byte_array_unref);
  g_free (part);
}

GPtrArray *
run_parts_new (void)
{
  return g_ptr_array_new_with_free_func (run_part_free);
}

RunPart *
run_parts_add (GPtrArray *parts, const char *name)
{
  RunPart *part = g_new (RunPart, 1);
  *part = (RunPart){ g_strdup (name), g_strdup (name), .variants = json_object_new_object () };
  g_ptr_array_add (parts, part);
  return part;
}

void
run_part_add_problem (RunPart *part, const char *problem)
{
  if (part->problems != NULL && strstr (part->problems, problem) != NULL)
    return;
  g_autofree char *earlier = part->problems;
  part->problems = earlier ? g_strconcat (earlier, "\n", problem, NULL) : g_strdup (problem);
}
