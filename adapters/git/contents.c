#include "adapters/git/contents.h"

#include "adapters/config/bounds.h"
#include "bot/model/change.h"
#include "bot/util/text.h"

#include <yaml.h>

#define MAX_FILES 1000
#define MAX_PATCH_FILES 100
#define MAX_BLOB_BYTES (1 << 20)
#define MAX_FILE_TEXT (32 << 10)
#define MAX_FUNCTIONS_TEXT (2 << 10)
#define MAX_CHANGE_TEXT (256 << 10)
#define MAX_OWNERS_BYTES (64 << 10)

typedef struct
{
  GString *added;
  GString *removed;
  GString *edited;
  gboolean starts_hunk;
} DiffLines;

/* A hunk's header ends in the first line of the function above it. A hunk that starts with an empty line or
 * in the first column is about something else. */
static void
note_function (DiffLines *lines, const git_diff_hunk *hunk, const git_diff_line *first)
{
  const char *function = strstr (hunk->header, " @@ ");
  gboolean is_indented = first->content_len > 1 && (first->content[0] == ' ' || first->content[0] == '\t');
  if (function != NULL && is_indented && lines->edited->len < MAX_FUNCTIONS_TEXT)
    g_string_append (lines->edited, function + strlen (" @@ "));
}

static int
take_line (G_GNUC_UNUSED const git_diff_delta *delta, const git_diff_hunk *hunk, const git_diff_line *line,
           void *data)
{
  DiffLines *lines = data;
  if (line->origin != GIT_DIFF_LINE_ADDITION && line->origin != GIT_DIFF_LINE_DELETION)
    {
      lines->starts_hunk = line->origin == GIT_DIFF_LINE_HUNK_HDR;
      return 0;
    }

  if (lines->starts_hunk)
    note_function (lines, hunk, line);
  lines->starts_hunk = FALSE;
  GString *side = line->origin == GIT_DIFF_LINE_ADDITION ? lines->added : lines->removed;
  g_string_append_len (side, line->content, MIN (line->content_len, MAX_FILE_TEXT - side->len));
  return 0;
}

static gboolean
add_file (GPtrArray *files, git_diff *diff, gsize index, gsize *text_bytes, GError **error)
{
  g_autoptr (GString) added = g_string_new (NULL);
  g_autoptr (GString) removed = g_string_new (NULL);
  g_autoptr (GString) edited = g_string_new (NULL);
  g_autoptr (git_patch) patch = NULL;
  if (*text_bytes < MAX_CHANGE_TEXT && !libgit_ok (git_patch_from_diff (&patch, diff, index), error))
    return FALSE;
  if (patch != NULL
      && !libgit_ok (git_patch_print (patch, take_line, &(DiffLines){ added, removed, edited }), error))
    return FALSE;

  *text_bytes += added->len + removed->len;
  g_ptr_array_add (files, file_diff_new (git_diff_get_delta (diff, index)->new_file.path, added->str,
                                         removed->str, edited->str));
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
contents_diff (const git_commit *commit, GError **error)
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

char *
contents_patch_id (const git_commit *commit, GError **error)
{
  g_autoptr (git_diff) diff = diff_with_parent (commit, error);
  if (diff == NULL)
    return NULL;
  if (git_diff_num_deltas (diff) == 0 || git_diff_num_deltas (diff) > MAX_PATCH_FILES)
    return g_strdup ("");

  git_oid id;
  return libgit_ok (git_diff_patchid (&id, diff, NULL), error) ? g_strdup (git_oid_tostr_s (&id)) : NULL;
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
contents_owners_component (git_repository *repository)
{
  g_autoptr (git_object) file = NULL;
  if (git_revparse_single (&file, repository, "HEAD:OWNERS") < 0 || git_object_type (file) != GIT_OBJECT_BLOB
      || git_blob_rawsize ((git_blob *)file) > MAX_OWNERS_BYTES)
    return NULL;

  if (!bounds_check_text (git_blob_rawcontent ((git_blob *)file), git_blob_rawsize ((git_blob *)file),
                          "OWNERS", NULL))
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
