#include "bot/views/check.h"

#include "bot/match/check/check.h"
#include "bot/ports/tracker.h"
#include "bot/views/links.h"

/* Of each verdict, since forges limit the size of a comment. */
#define MAX_LISTED 15

static void
put_bug (Bot *bot, json_object *object, const KnownBug *known)
{
  g_autofree char *url = tracker_bug_url (bot->config, known->link->bug);
  put_bug_heading (bot, object, known->link->bug);
  json_put_string (object, "url", url);
  json_put_bool (object, "sure", known->is_sure);
  json_put_string (object, "origin", link_origin_name (known->link->origin));
  json_put_string (object, "basis", basis_name (known->link->basis));
  json_put_string (object, "quote", known->link->quote);
  json_put_nonzero (object, "quoted_in", known->link->quoted_in);
  json_put_nonzero (object, "rule", known->link->rule);
}

static json_object *
precedent_to_json (const Precedent *precedent)
{
  json_object *object = json_object_new_object ();
  json_put_string (object, "state", precedent_kind_name (precedent->kind));
  json_put_int (object, "runs", precedent->runs);
  json_put_int (object, "alike", precedent->alike);
  json_put_int (object, "streak", precedent->streak);
  json_put (object, "latest", precedent->latest != NULL ? run_to_json (precedent->latest) : NULL);
  json_put (object, "since", precedent->since != NULL ? run_to_json (precedent->since) : NULL);
  return object;
}

static json_object *
checked_to_json (Bot *bot, const CheckedFailure *failure)
{
  json_object *object = json_object_new_object ();
  json_put_string (object, "test", failure->test);
  json_put_string (object, "verdict", verdict_name (failure->verdict));
  json_put_string (object, "cause", failure->cause);
  json_put_string (object, "file", failure->file);
  json_put_nonzero (object, "bug", failure->verdict == VERDICT_KNOWN ? failure->known.link->bug : 0);
  json_put_bool (object, "retried", failure->retried);
  json_put_bool (object, "unexplained", failure->is_gap);
  json_put (object, "link", NULL);
  if (failure->known.link != NULL)
    put_bug (bot, json_put_object (object, "link"), &failure->known);
  json_put (object, "on_base",
            failure->retried || failure->is_gap ? NULL : precedent_to_json (&failure->precedent));
  return object;
}

static void
put_base (json_object *view, const Run *run, GPtrArray *runs)
{
  const Run *named = run->branch == NULL && runs->len > 0 ? runs->pdata[0] : run;
  json_object *base = json_put_object (view, "base");
  json_put_string (base, "line",
                   named->branch != NULL ? named->branch : run_variant (named, VARIANT_RELEASE));
  json_put_int (base, "runs", runs->len);
}

/* Lists the failures by verdict, and gives the first few of each as [{verdict, total, listed, more}]. */
static json_object *
put_failures (Bot *bot, json_object *view, const GArray *checked)
{
  json_object *counts = json_put_object (view, "counts"), *failures = json_put_array (view, "failures");
  json_object *groups = json_object_new_array ();
  for (Verdict verdict = 0; verdict < N_VERDICTS; verdict++)
    {
      g_autoptr (json_object) listed = json_object_new_array ();
      int total = 0;
      for (guint i = 0; i < checked->len; i++)
        {
          const CheckedFailure *failure = &g_array_index (checked, CheckedFailure, i);
          if (failure->verdict != verdict)
            continue;
          json_object *item = checked_to_json (bot, failure);
          json_append (failures, item);
          if (total++ < MAX_LISTED)
            json_append (listed, json_object_get (item));
        }
      json_put_int (counts, verdict_name (verdict), total);
      if (total == 0)
        continue;
      json_object *group = json_append_object (groups);
      json_put_string (group, "verdict", verdict_name (verdict));
      json_put_int (group, "total", total);
      json_put_int (group, "more", MAX (total - MAX_LISTED, 0));
      json_put (group, "listed", g_steal_pointer (&listed));
    }
  return groups;
}

json_object *
check_view (Bot *bot, Store *store, const Run *run, GError **error)
{
  g_autoptr (RunCheck) check = run_check (bot, store, run, error);
  if (check == NULL)
    return NULL;

  g_autoptr (json_object) view = json_object_new_object ();
  json_put (view, "run", run_to_json (run));
  json_put_bool (view, "stored", store == bot->store);
  put_base (view, run, check->base);
  json_put (view, "groups", put_failures (bot, view, check->failures));
  json_put_bool (view, "ok", json_get_int (json_get (view, "counts"), verdict_name (VERDICT_NEW)) == 0);

  g_autofree char *markdown =
      templates_render (bot->templates, "check/comment", view, escape_markdown, error);
  if (markdown == NULL)
    return NULL;
  json_object_object_del (view, "groups");
  json_put_string (view, "markdown", markdown);
  return g_steal_pointer (&view);
}
