#include "bot/collect/checks.h"

json_object *
check_report (json_object *checks, const char *kind, const char *name, const GError *problem)
{
  json_object *check = json_append_object (checks);
  json_put_string (check, "kind", kind);
  json_put_string (check, "name", name);
  json_put_bool (check, "ok", problem == NULL);
  json_put_string (check, "problem", problem ? problem->message : NULL);
  return check;
}
