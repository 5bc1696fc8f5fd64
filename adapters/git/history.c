#include "adapters/git/history.h"

#include "bot/model/payload.h"
#include "bot/ports/repositories.h"
#include "bot/util/error.h"
#include "bot/util/text.h"

#include <yaml.h>

#define MAX_MEMBERS 100
#define MAX_SEARCHED_COMMITS 20000
#define MAX_FILES 1000
#define MAX_BLOB_BYTES (1 << 20)
#define MAX_FILE_TEXT (32 << 10)
#define MAX_CHANGE_TEXT (256 << 10)
#define MAX_OWNERS_BYTES (64 << 10)

git_commit *
history_commit (git_repository *repository, const char *id, GError **error)
{
  git_oid oid;
  git_commit *commit = NULL;
  if (!commit_id_is_valid (id))
    return fail_null (error, "'%s' is not a commit id", id);

  int status = git_oid_fromstrp (&oid, id);
  if (status == 0)
    status = git_commit_lookup_prefix (&commit, repository, &oid, strlen (id));
  if (status == GIT_ENOTFOUND)
    return fail_null_with (error, ERROR_NOT_FOUND, "its mirror has no commit %.12s", id);
  return libgit_ok (status, error) ? commit : NULL;
}

/* The next commit of @walk; NULL at the end, and with @error. */
static git_commit *
walk_next (git_revwalk *walk, GError **error)
{
  git_oid oid;
  git_commit *commit = NULL;
  int status = git_revwalk_next (&oid, walk);
  if (status == 0)
    status = git_commit_lookup (&commit, git_revwalk_repository (walk), &oid);
  return status != GIT_ITEROVER && libgit_ok (status, error) ? commit : NULL;
}

static gboolean
walk_finish (GError *problem, GError **error)
{
  if (problem != NULL)
    g_propagate_error (error, problem);
  return problem == NULL;
}

static git_revwalk *
walk_new (git_repository *repository, const git_oid *base, const git_oid *head, GError **error)
{
  g_autoptr (git_revwalk) walk = NULL;
  gboolean ready = libgit_ok (git_revwalk_new (&walk, repository), error)
                   && libgit_ok (git_revwalk_simplify_first_parent (walk), error)
                   && (head == NULL || libgit_ok (git_revwalk_push (walk, head), error))
                   && (base == NULL || libgit_ok (git_revwalk_hide (walk, base), error));
  return ready ? g_steal_pointer (&walk) : NULL;
}

static gboolean
add_members (Change *change, const git_commit *merge, GError **error)
{
  g_autoptr (git_revwalk) walk = walk_new (git_commit_owner (merge), git_commit_parent_id (merge, 0),
                                           git_commit_parent_id (merge, 1), error);
  if (walk == NULL)
    return FALSE;

  GError *problem = NULL;
  for (int count = 0; count < MAX_MEMBERS; count++)
    {
      g_autoptr (git_commit) member = walk_next (walk, &problem);
      if (member == NULL)
        break;
      change_add_member (change, git_oid_tostr_s (git_commit_id (member)), git_commit_message (member));
    }
  return walk_finish (problem, error);
}

Change *
history_change (const char *url, const git_commit *commit, GError **error)
{
  g_autoptr (Change) change =
      change_from_message (url, git_oid_tostr_s (git_commit_id (commit)), git_commit_message (commit));
  change->merged = git_commit_time (commit);
  if (git_commit_parentcount (commit) > 1 && !add_members (change, commit, error))
    return NULL;
  return g_steal_pointer (&change);
}

GPtrArray *
history_log (const char *url, const git_commit *base, const git_commit *head, gint64 since, GError **error)
{
  g_autoptr (git_revwalk) walk = walk_new (
      git_commit_owner (head), base != NULL ? git_commit_id (base) : NULL, git_commit_id (head), error);
  if (walk == NULL)
    return NULL;

  g_autoptr (GPtrArray) changes = g_ptr_array_new_with_free_func ((GDestroyNotify)change_free);
  GError *problem = NULL;
  while (problem == NULL)
    {
      g_autoptr (git_commit) commit = walk_next (walk, &problem);
      gboolean full = changes->len == REPOSITORY_MAX_CHANGES;
      if (commit == NULL || (base == NULL && (full || git_commit_time (commit) < since)))
        break;
      if (full)
        return fail_null_with (error, ERROR_TOO_LARGE, "it has more than %d changes in the range",
                               REPOSITORY_MAX_CHANGES);
      g_ptr_array_insert (changes, 0, history_change (url, commit, &problem));
    }
  return walk_finish (problem, error) ? g_steal_pointer (&changes) : NULL;
}

Change *
history_find_pull (git_repository *repository, const char *url, gint64 pr, GError **error)
{
  g_autoptr (git_revwalk) walk = walk_new (repository, NULL, NULL, error);
  if (walk == NULL || !libgit_ok (git_revwalk_push_glob (walk, "refs/heads/*"), error)
      || !libgit_ok (git_revwalk_push_glob (walk, "refs/remotes/*"), error))
    return NULL;

  g_autofree char *digits = g_strdup_printf ("%" G_GINT64_FORMAT, pr);
  g_autoptr (git_commit) oldest = NULL;
  GError *problem = NULL;
  for (int count = 0; count < MAX_SEARCHED_COMMITS; count++)
    {
      g_autoptr (git_commit) commit = walk_next (walk, &problem);
      if (commit == NULL)
        break;
      if (strstr (git_commit_message (commit), digits) == NULL)
        continue;

      /* A cherry-picked squash repeats the number, so the oldest is the merge itself. */
      g_autoptr (Change) change = change_from_message (url, NULL, git_commit_message (commit));
      if (change->pr == pr)
        {
          git_commit_free (oldest);
          oldest = g_steal_pointer (&commit);
        }
    }
  if (!walk_finish (problem, error))
    return NULL;
  if (oldest == NULL)
    return fail_null_with (error, ERROR_NOT_FOUND, "no branch has merged pull request %s", digits);
  return history_change (url, oldest, error);
}

typedef struct
{
  GString *added;
  GString *removed;
} Lines;

static int
take_line (G_GNUC_UNUSED const git_diff_delta *delta, G_GNUC_UNUSED const git_diff_hunk *hunk,
           const git_diff_line *line, void *data)
{
  Lines *lines = data;
  GString *side = line->origin == GIT_DIFF_LINE_ADDITION   ? lines->added
                  : line->origin == GIT_DIFF_LINE_DELETION ? lines->removed
                                                           : NULL;
  if (side != NULL)
    g_string_append_len (side, line->content, MIN (line->content_len, MAX_FILE_TEXT - side->len));
  return 0;
}

static gboolean
add_file (GPtrArray *files, git_diff *diff, gsize index, gsize *text_bytes, GError **error)
{
  g_autoptr (GString) added = g_string_new (NULL);
  g_autoptr (GString) removed = g_string_new (NULL);
  g_autoptr (git_patch) patch = NULL;
  if (*text_bytes < MAX_CHANGE_TEXT && !libgit_ok (git_patch_from_diff (&patch, diff, index), error))
    return FALSE;
  if (patch != NULL && !libgit_ok (git_patch_print (patch, take_line, &(Lines){ added, removed }), error))
    return FALSE;

  *text_bytes += added->len + removed->len;
  g_ptr_array_add (files,
                   file_diff_new (git_diff_get_delta (diff, index)->new_file.path, added->str, removed->str));
  return TRUE;
}

static gboolean
path_is_vendored (const char *path)
{
  return g_str_has_prefix (path, "vendor/") || strstr (path, "/vendor/") != NULL
         || strstr (path, "node_modules/") != NULL || strstr (path, "third_party/") != NULL;
}

static git_diff *
diff_with_parent (const git_commit *commit, GError **error)
{
  g_autoptr (git_commit) parent = NULL;
  g_autoptr (git_tree) before = NULL;
  g_autoptr (git_tree) after = NULL;
  if (git_commit_parentcount (commit) > 0
      && !(libgit_ok (git_commit_parent (&parent, commit, 0), error)
           && libgit_ok (git_commit_tree (&before, parent), error)))
    return NULL;

  git_diff_options options = { .version = GIT_DIFF_OPTIONS_VERSION, .max_size = MAX_BLOB_BYTES };
  git_diff *diff = NULL;
  if (libgit_ok (git_commit_tree (&after, commit), error))
    libgit_ok (git_diff_tree_to_tree (&diff, git_commit_owner (commit), before, after, &options), error);
  return diff;
}

GPtrArray *
history_diff (const git_commit *commit, GError **error)
{
  g_autoptr (git_diff) diff = diff_with_parent (commit, error);
  if (diff == NULL)
    return NULL;

  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func ((GDestroyNotify)file_diff_free);
  gsize text_bytes = 0;
  for (int vendored = FALSE; vendored <= TRUE; vendored++)
    for (gsize i = 0; i < git_diff_num_deltas (diff) && files->len < MAX_FILES; i++)
      if (path_is_vendored (git_diff_get_delta (diff, i)->new_file.path) == vendored
          && !add_file (files, diff, i, &text_bytes, error))
        return NULL;
  return g_steal_pointer (&files);
}

static char *
top_level_text (yaml_document_t *document, const char *wanted)
{
  yaml_node_t *root = yaml_document_get_root_node (document);
  if (root == NULL || root->type != YAML_MAPPING_NODE)
    return NULL;

  for (yaml_node_pair_t *pair = root->data.mapping.pairs.start; pair < root->data.mapping.pairs.top; pair++)
    {
      yaml_node_t *key = yaml_document_get_node (document, pair->key);
      yaml_node_t *value = yaml_document_get_node (document, pair->value);
      if (key->type == YAML_SCALAR_NODE && g_str_equal (key->data.scalar.value, wanted)
          && value->type == YAML_SCALAR_NODE && value->data.scalar.length > 0)
        return text_one_line ((const char *)value->data.scalar.value);
    }
  return NULL;
}

char *
history_owners_component (git_repository *repository)
{
  g_autoptr (git_object) file = NULL;
  if (git_revparse_single (&file, repository, "HEAD:OWNERS") < 0 || git_object_type (file) != GIT_OBJECT_BLOB
      || git_blob_rawsize ((git_blob *)file) > MAX_OWNERS_BYTES)
    return NULL;

  yaml_parser_t parser;
  yaml_document_t document;
  char *component = NULL;
  yaml_parser_initialize (&parser);
  yaml_parser_set_input_string (&parser, git_blob_rawcontent ((git_blob *)file),
                                git_blob_rawsize ((git_blob *)file));
  if (yaml_parser_load (&parser, &document))
    {
      component = top_level_text (&document, "component");
      yaml_document_delete (&document);
    }
  yaml_parser_delete (&parser);
  return component;
}
