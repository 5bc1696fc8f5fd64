#include "adapters/release/documents.h"

#include "bot/model/run.h"
#include "bot/util/error.h"
#include "bot/util/text.h"

#define COMMIT_ANNOTATION "io.openshift.build.commit.id"
#define REPOSITORY_ANNOTATION "io.openshift.build.source-location"
#define PROMOTION_ANNOTATION "release.openshift.io/from-release"
#define MAX_TAG_BYTES 200

gboolean
tag_is_valid (const char *name)
{
  gsize length = name != NULL ? strspn (name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._+-") : 0;
  return length > 0 && length <= MAX_TAG_BYTES && name[length] == '\0' && g_ascii_isalnum (*name);
}

/* @promoted_from is a pull spec, which ends in the tag. */
static Payload *
described_payload (const char *name, const char *source, gint64 created, const char *promoted_from)
{
  Payload *payload = payload_new (name, source);
  const char *colon = promoted_from != NULL ? strrchr (promoted_from, ':') : NULL;
  payload->promoted_from = colon != NULL && tag_is_valid (colon + 1) ? g_strdup (colon + 1) : NULL;
  /* Go writes an unknown time as the year 1. */
  payload->created = created > 0 ? created : payload->created;
  return payload;
}

/* The operating system's images have no commit. */
static void
add_image (GPtrArray *images, const char *name, const char *repository, const char *commit)
{
  if (name != NULL && repository != NULL && *repository != '\0' && commit_id_is_valid (commit))
    g_ptr_array_add (images, image_new (name, repository, commit));
}

static PayloadRecord *
read_references (json_object *references, json_object *info, const char *source, GError **error)
{
  json_object *metadata = json_get (references, "metadata");
  const char *name = json_get_string (json_get (info, "metadata"), "version");
  if (!tag_is_valid (name) && !tag_is_valid (name = json_get_string (metadata, "name")))
    return fail_null (error, "its metadata.name is missing, or is not a tag");

  gint64 created = json_get_time (json_get (info, "config"), "created");
  PayloadRecord *record = payload_record_new (
      described_payload (name, source, created > 0 ? created : json_get_time (metadata, "creationTimestamp"),
                         json_get_string (json_get (metadata, "annotations"), PROMOTION_ANNOTATION)));
  record->payload->complete = TRUE;
  JSON_FOREACH (tag, json_get (json_get (references, "spec"), "tags"))
    add_image (record->images, json_get_string (tag, "name"),
               json_get_string (json_get (tag, "annotations"), REPOSITORY_ANNOTATION),
               json_get_string (json_get (tag, "annotations"), COMMIT_ANNOTATION));
  return record;
}

/* @names may be several, joined by commas. */
static void
add_images (GPtrArray *images, const char *names, const char *repository, const char *commit)
{
  g_auto (GStrv) each = g_strsplit (names != NULL ? names : "", ",", -1);
  for (GStrv name = each; *name != NULL; name++)
    add_image (images, g_strstrip (*name), repository, commit);
}

/* A changelog takes "Bug N:" off a title and lists the bugs apart. */
static char *
whole_title (json_object *entry)
{
  GString *title = g_string_new (NULL);
  json_object *bugs = json_get (entry, "bugs");
  if (json_object_is_type (bugs, json_type_object))
    for (struct lh_entry *bug = lh_table_head (json_object_get_object (bugs)); bug != NULL;
         bug = lh_entry_next (bug))
      g_string_append_printf (title, "%s%s%s", title->len == 0 ? "Bug " : "", (const char *)lh_entry_k (bug),
                              lh_entry_next (bug) != NULL ? ", " : ": ");
  if (json_get_string (entry, "subject") != NULL)
    g_string_append (title, json_get_string (entry, "subject"));
  return g_string_free (title, FALSE);
}

/* Its fullChangeLog is REPOSITORY/compare/OLD...NEW. */
static void
add_update (PayloadRecord *record, json_object *update)
{
  const char *link = json_get_string (update, "fullChangeLog");
  const char *compare = link != NULL ? g_strrstr (link, "/compare/") : NULL;
  g_auto (GStrv) commits = compare != NULL ? g_strsplit (compare + strlen ("/compare/"), "...", 2) : NULL;
  if (commits == NULL || g_strv_length (commits) != 2)
    return;

  g_autofree char *location = g_strndup (link, compare - link);
  g_autofree char *repository = repository_url_normalize (location);
  add_images (record->base_images, json_get_string (update, "name"), repository, commits[0]);
  add_images (record->images, json_get_string (update, "name"), repository, commits[1]);
  JSON_FOREACH (entry, json_get (update, "commits"))
    if (json_get_int (entry, "pullID") > 0)
      {
        g_autofree char *title = whole_title (entry);
        Change *change = change_new (repository, NULL, json_get_int (entry, "pullID"), title);
        change->merged = record->payload->created;
        g_ptr_array_add (record->changes, change);
      }
}

static Payload *
changelog_end (json_object *end, const char *name, const char *source)
{
  return described_payload (name, source, json_get_time (end, "created"),
                            json_get_string (end, "promotedFrom"));
}

static void
add_checks (GArray *checks, json_object *jobs, gboolean blocking)
{
  if (!json_object_is_type (jobs, json_type_object))
    return;
  json_object_object_foreach (jobs, name, job)
    {
      const char *state = json_get_string (job, "state");
      g_autoptr (Run) linked = run_new ("", "", "");
      run_set_url (linked, json_get_string (job, "url"));
      PayloadCheck check = { text_one_line (name), g_ascii_strdown (state != NULL ? state : "pending", -1),
                             g_steal_pointer (&linked->url),
                             (int)CLAMP (json_get_int (job, "retries"), 0, G_MAXINT), blocking };
      g_array_append_val (checks, check);
    }
}

static PayloadRecord *
read_release_info (json_object *info, const char *source, GError **error)
{
  const char *name = json_get_string (info, "name");
  if (!tag_is_valid (name))
    return fail_null (error, "its name is missing, or is not a tag");

  json_object *changelog = json_get (info, "changeLogJson");
  PayloadRecord *record = payload_record_new (changelog_end (json_get (changelog, "to"), name, source));
  record->payload->phase = g_ascii_strdown (json_get_string (info, "phase"), -1);

  add_checks (record->checks, json_get (json_get (info, "results"), "blockingJobs"), TRUE);
  add_checks (record->checks, json_get (json_get (info, "results"), "informingJobs"), FALSE);

  /* A changelog that could not be made is left blank, which does not mean that nothing changed. */
  const char *base = json_get_string (json_get (changelog, "from"), "name");
  if (!tag_is_valid (base) || g_str_equal (base, name))
    return record;

  record->base = changelog_end (json_get (changelog, "from"), base, source);
  JSON_FOREACH (update, json_get (changelog, "updatedImages"))
    add_update (record, update);
  JSON_FOREACH (same, json_get (changelog, "rebuiltImages"))
    add_images (record->images, json_get_string (same, "name"), json_get_string (same, "path"),
                json_get_string (same, "commit"));
  return record;
}

PayloadRecord *
document_read (json_object *document, const char *source, GError **error)
{
  json_object *references =
      json_get (document, "references") != NULL ? json_get (document, "references") : document;
  if (json_object_is_type (json_get (json_get (references, "spec"), "tags"), json_type_array))
    return read_references (references, document, source, error);
  if (json_get_string (document, "phase") != NULL)
    return read_release_info (document, source, error);
  return fail_null (error, "it is not the output of `oc adm release info -o json`, an image-references file, "
                           "or a release controller's release info");
}
