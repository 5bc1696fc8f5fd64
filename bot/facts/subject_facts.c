#include "bot/facts/subject_facts.h"

#include "bot/ports/store_bugs.h"
#include "bot/ports/store_links.h"
#include "bot/ports/tracker.h"

#define EVIDENCE_SAMPLE 50
#define MAX_EVIDENCE 5

Assessment *
subject_assess (Bot *bot, Subject subject, const char *release, GError **error)
{
  g_autoptr (Cluster) cluster = NULL;
  if (subject.cluster != NULL)
    {
      cluster = store_cluster_get (bot->store, subject.cluster, bot->now, error);
      if (cluster == NULL)
        return NULL;
      subject.cluster = cluster->id;
    }
  g_autoptr (Assessor) assessor = assessor_new (bot);
  return assessor_assess (assessor, subject, release, error);
}

static gboolean
put_bug (json_object *facts, Bot *bot, BugId id, GError **error)
{
  g_autoptr (Bug) bug = store_bugs_get (bot->store, id, BUG_FIELDS_ONLY, error);
  BugId original = id;
  if (bug == NULL || !store_bugs_original (bot->store, id, &original, error))
    return FALSE;
  g_autofree char *url = tracker_bug_url (bot->config, id);
  gboolean is_duplicate = bug->dupe_of != 0 && bot_may_show_bug (bot, bug->dupe_of);
  json_put_string (facts, "summary", bug->summary);
  json_put_string (facts, "component", bug->component);
  json_put_string (facts, "status", bug->status);
  json_put_string (facts, "resolution", bug->resolution);
  json_put_string (facts, "assignee", bug->assignee);
  json_put_strings (facts, "keywords", bug->keywords);
  json_put_string (facts, "url", url);
  json_put_bool (facts, "counts_elsewhere", original != id);
  json_put (facts, "duplicate_of", is_duplicate ? json_object_new_int64 (bug->dupe_of) : NULL);
  return TRUE;
}

static gboolean
put_cluster (json_object *facts, Bot *bot, const char *id, GError **error)
{
  g_autoptr (Cluster) cluster = store_cluster_get (bot->store, id, bot->now, error);
  if (cluster == NULL)
    return FALSE;
  json_put_string (facts, "summary", cluster->title);
  json_put_string (facts, "mark", cluster->mark);
  return TRUE;
}

/* A restricted duplicate or clone lends its signatures, but not its words or its number. */
static json_object *
evidence_to_json (Bot *bot, Link *link)
{
  if (link->quoted_in != 0 && link->quoted_in != link->bug && !bot_may_show_bug (bot, link->quoted_in))
    {
      g_clear_pointer (&link->quote, g_free);
      g_clear_pointer (&link->signature, g_free);
      g_strfreev (link->signatures);
      link->signatures = g_new0 (char *, 1);
      link->quoted_in = link->comment = 0;
    }
  return link_to_json (link);
}

static gboolean
put_evidence (json_object *facts, Bot *bot, const Assessment *assessment, GError **error)
{
  LinkFilter filter = { .until = bot->now, .release = assessment->release, .limit = EVIDENCE_SAMPLE };
  g_autoptr (GPtrArray) links = store_subject_links (bot->store, assessment->subject, &filter, error);
  if (links == NULL)
    return FALSE;

  json_object *evidence = json_put_array (facts, "evidence");
  g_autoptr (GHashTable) entries = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < links->len; i++)
    {
      Link *link = links->pdata[i];
      g_autofree char *signature = g_strdup (link->signature != NULL ? link->signature : "");
      json_object *entry = g_hash_table_lookup (entries, signature);
      if (entry == NULL && json_length (evidence) < MAX_EVIDENCE)
        {
          entry = evidence_to_json (bot, link);
          json_append (evidence, entry);
          g_hash_table_insert (entries, g_steal_pointer (&signature), entry);
        }
      if (entry != NULL)
        json_put_int (entry, "runs", json_get_int (entry, "runs") + 1);
    }
  sort_by_most_runs (evidence);
  json_put_int (facts, "evidence_sampled", links->len);
  return TRUE;
}

json_object *
subject_facts (Bot *bot, const Assessment *assessment, GError **error)
{
  Subject subject = assessment->subject;
  g_autoptr (json_object) facts = assessment_to_json (bot, assessment, error);
  if (facts == NULL || !put_evidence (facts, bot, assessment, error)
      || !(subject.bug != 0 ? put_bug (facts, bot, subject.bug, error)
                            : put_cluster (facts, bot, subject.cluster, error)))
    return NULL;
  return g_steal_pointer (&facts);
}
