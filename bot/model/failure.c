#include "bot/model/failure.h"

#include <math.h>

void
failure_free (Failure *failure)
{
  if (failure == NULL)
    return;

  g_free (failure->test);
  g_free (failure->suite);
  g_free (failure->file);
  g_free (failure->text);
  g_free (failure);
}

json_object *
failure_to_json (const Failure *failure)
{
  json_object *json = json_object_new_object ();
  json_put_string (json, "test", failure->test);
  json_put_string (json, "suite", failure->suite);
  json_put_string (json, "file", failure->file);
  json_put_string (json, "text", failure->text);
  json_put_real (json, "duration", failure->duration < 0 ? NAN : failure->duration);
  json_put_bool (json, "flake", failure->flake);
  json_put_bool (json, "informing", failure->informing);
  json_put_bool (json, "wrapper", failure->wrapper);
  return json;
}
