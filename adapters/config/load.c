/* Reads the YAML configuration against the tables of bot/config/. */
#include "adapters/config/bounds.h"
#include "adapters/config/scalar.h"
#include "bot/config/config.h"
#include "bot/util/error.h"
#include "bot/util/resource.h"
#include "bot/util/text.h"

#define MAX_CONFIG_BYTES (4 * 1024 * 1024)

typedef struct
{
  gpointer value;
  GDestroyNotify destroy;
} Owned;

typedef struct
{
  Config *config;
  yaml_document_t *document;
  const char *path;
  const char *folder;
} ConfigReader;

static gboolean section_read (ConfigReader *reader, const Section *section, yaml_node_t *node,
                              const char *name, gpointer values, GError **error);

static gpointer
own (ConfigReader *reader, gpointer value, GDestroyNotify destroy)
{
  g_array_append_vals (reader->config->owned, &(Owned){ value, destroy }, 1);
  return value;
}

static void
json_release (gpointer value)
{
  json_object_put (value);
}

/* Adds the place to @error, and gives FALSE. */
static gboolean
locate (ConfigReader *reader, yaml_node_t *node, const char *name, GError **error)
{
  if (*name != '\0')
    g_prefix_error (error, "%s: ", name);
  if (node != NULL)
    g_prefix_error (error, "%s:%zu: ", reader->path, node->start_mark.line + 1);
  else
    g_prefix_error (error, "%s: ", reader->path);
  if (error != NULL && *error != NULL)
    (*error)->code = ERROR_FAILED;
  return FALSE;
}

#define refuse(reader, node, name, error, ...)                                                               \
  (g_set_error (error, REGBOT_ERROR, ERROR_FAILED, __VA_ARGS__), locate (reader, node, name, error))

static yaml_node_t *
node_at (ConfigReader *reader, int index)
{
  return yaml_document_get_node (reader->document, index);
}

static const char *
node_text (yaml_node_t *node)
{
  return node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : NULL;
}

static gboolean
node_is_absent (yaml_node_t *node)
{
  return node == NULL
         || (node_text (node) != NULL && node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE
             && g_strv_contains ((const char *const[]){ "", "~", "null", NULL }, node_text (node)));
}

static gboolean
document_load (const char *text, gsize length, const char *path, yaml_document_t *out_document,
               GError **error)
{
  if (!bounds_check_text (length > 0 ? text : "", length, path, error))
    return FALSE;

  g_auto (yaml_parser_t) parser;
  g_auto (yaml_document_t) second = { 0 };
  yaml_parser_initialize (&parser);
  yaml_parser_set_input_string (&parser, (const unsigned char *)(length > 0 ? text : ""), length);
  if (!yaml_parser_load (&parser, out_document) || !yaml_parser_load (&parser, &second))
    {
      if (parser.error == YAML_READER_ERROR)
        return fail (error, "%s: %s at byte %zu; save the file as UTF-8", path, parser.problem,
                     parser.problem_offset);
      return fail (error,
                   "%s:%zu: not valid YAML: %s; indent with spaces, and put quotes around a value that "
                   "starts with * or holds a colon",
                   path, parser.problem_mark.line + 1, parser.problem);
    }

  yaml_node_t *extra = yaml_document_get_root_node (&second);
  if (!node_is_absent (extra))
    return fail (error, "%s:%zu: a second document starts here; remove the ---", path,
                 extra->start_mark.line + 1);
  return bounds_check_document (out_document, path, error);
}

static gboolean
texts_read (ConfigReader *reader, yaml_node_t *node, const char *name, GStrv *out_texts, GError **error)
{
  g_autoptr (GStrvBuilder) texts = g_strv_builder_new ();
  if (node != NULL && node->type == YAML_MAPPING_NODE)
    return refuse (reader, node, name, error, "a list belongs here, such as [one, two]");
  if (node != NULL && node->type == YAML_SCALAR_NODE)
    g_strv_builder_add (texts, node_text (node));
  else if (node != NULL)
    for (int *item = node->data.sequence.items.start; item < node->data.sequence.items.top; item++)
      {
        if (node_text (node_at (reader, *item)) == NULL)
          return refuse (reader, node_at (reader, *item), name, error,
                         "each item must be text; put it in quotes");
        g_strv_builder_add (texts, node_text (node_at (reader, *item)));
      }
  *out_texts = own (reader, g_strv_builder_end (texts), (GDestroyNotify)g_strfreev);
  return TRUE;
}

/* NULL when the tree has a key that is repeated or is not text. */
static json_object *
node_to_json (ConfigReader *reader, yaml_node_t *node)
{
  if (node->type == YAML_SCALAR_NODE)
    return json_object_new_string (node_text (node));

  g_autoptr (json_object) tree =
      node->type == YAML_SEQUENCE_NODE ? json_object_new_array () : json_object_new_object ();
  if (node->type == YAML_SEQUENCE_NODE)
    for (int *item = node->data.sequence.items.start; item < node->data.sequence.items.top; item++)
      {
        json_object *child = node_to_json (reader, node_at (reader, *item));
        if (child == NULL)
          return NULL;
        json_append (tree, child);
      }
  else
    for (yaml_node_pair_t *pair = node->data.mapping.pairs.start; pair < node->data.mapping.pairs.top; pair++)
      {
        const char *key = node_text (node_at (reader, pair->key));
        json_object *child = key != NULL && json_get (tree, key) == NULL
                                 ? node_to_json (reader, node_at (reader, pair->value))
                                 : NULL;
        if (child == NULL)
          return NULL;
        json_put (tree, key, child);
      }
  return g_steal_pointer (&tree);
}

static gboolean
map_read (ConfigReader *reader, yaml_node_t *node, const char *name, json_object **out_map, GError **error)
{
  if (node != NULL && node->type != YAML_MAPPING_NODE)
    return refuse (reader, node, name, error, "keys and values belong here, such as {key: value}");

  *out_map = own (reader, node ? node_to_json (reader, node) : json_object_new_object (), json_release);
  return *out_map != NULL || refuse (reader, node, name, error, "a key is repeated, or is not text");
}

static yaml_node_t *
member_find (ConfigReader *reader, yaml_node_t *mapping, const char *key)
{
  if (mapping == NULL)
    return NULL;
  for (yaml_node_pair_t *pair = mapping->data.mapping.pairs.start; pair < mapping->data.mapping.pairs.top;
       pair++)
    if (g_strcmp0 (node_text (node_at (reader, pair->key)), key) == 0)
      return node_at (reader, pair->value);
  return NULL;
}

static gboolean
list_read (ConfigReader *reader, const Section *section, yaml_node_t *node, const char *name,
           GPtrArray **out_list, GError **error)
{
  *out_list = own (reader, g_ptr_array_new_with_free_func (g_free), (GDestroyNotify)g_ptr_array_unref);
  if (node == NULL)
    return TRUE;
  if (node->type != YAML_SEQUENCE_NODE)
    return refuse (reader, node, name, error, "a list belongs here; start each item with '- '");

  g_autoptr (GHashTable) names = g_hash_table_new (g_str_hash, g_str_equal);
  for (int *item = node->data.sequence.items.start; item < node->data.sequence.items.top; item++)
    {
      g_autofree char *item_name = g_strdup_printf ("%s[%u]", name, (*out_list)->len);
      gpointer values = g_malloc0 (section->size);
      g_ptr_array_add (*out_list, values);
      yaml_node_t *entry = node_is_absent (node_at (reader, *item)) ? NULL : node_at (reader, *item);
      if (!section_read (reader, section, entry, item_name, values, error))
        return FALSE;

      yaml_node_t *label = member_find (reader, entry, "name");
      if (label != NULL && node_text (label) != NULL && !g_hash_table_add (names, (char *)node_text (label)))
        return refuse (reader, label, item_name, error, "the name '%s' is used twice; change one",
                       node_text (label));
    }
  return TRUE;
}

/* @node is NULL for a key that is absent and has no default. */
static gboolean
value_read (ConfigReader *reader, const Setting *setting, yaml_node_t *node, const char *name, gpointer field,
            GError **error)
{
  if (setting->type == SETTING_TEXTS)
    return texts_read (reader, node, name, field, error);
  if (setting->type == SETTING_MAP)
    return map_read (reader, node, name, field, error);
  if (setting->type == SETTING_SECTION)
    return section_read (reader, setting->section, node, name, field, error);
  if (setting->type == SETTING_LIST)
    return list_read (reader, setting->section, node, name, field, error);
  if (node == NULL)
    return TRUE;
  if (node_text (node) == NULL)
    return refuse (reader, node, name, error,
                   "one value belongs here; if that is what this is, put it in quotes");

  char *text = NULL;
  if (!scalar_read (setting, node_text (node), reader->folder, field, &text, error))
    return locate (reader, node, name, error);
  own (reader, text, g_free);
  return TRUE;
}

static gboolean
fallback_read (ConfigReader *reader, const Setting *setting, const char *name, gpointer field, GError **error)
{
  g_auto (GStrv) file_and_key = g_strsplit (setting->fallback, "#", 2);
  g_autofree char *path = g_strconcat ("templates/", file_and_key[0] + 1, NULL);
  const char *text = setting->fallback[0] == '@' ? resource_get (path) : setting->fallback;
  g_auto (yaml_document_t) document = { 0 };
  ConfigReader builtin = { reader->config, &document, "the built-in default", reader->folder };
  if (!document_load (text, text ? strlen (text) : 0, builtin.path, &document, error))
    return FALSE;
  yaml_node_t *node = yaml_document_get_root_node (&document);
  if (setting->fallback[0] == '@' && file_and_key[1] != NULL)
    node = member_find (&builtin, node, file_and_key[1]);
  return value_read (&builtin, setting, node, name, field, error);
}

static gboolean
keys_check (ConfigReader *reader, const Section *section, yaml_node_t *node, const char *name, GError **error)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  for (const Setting *setting = section->settings; setting->key != NULL; setting++)
    g_strv_builder_add (builder, setting->key);
  g_auto (GStrv) keys = g_strv_builder_end (builder);
  g_autofree char *all = g_strjoinv (", ", keys);
  if (node->type != YAML_MAPPING_NODE)
    return refuse (reader, node, name, error, "'key: value' lines belong here; the keys are: %s", all);

  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  for (yaml_node_pair_t *pair = node->data.mapping.pairs.start; pair < node->data.mapping.pairs.top; pair++)
    {
      yaml_node_t *key_node = node_at (reader, pair->key);
      const char *key = node_text (key_node) ? node_text (key_node) : "";
      const char *nearest = text_nearest (key, (const char *const *)keys);
      if (nearest == NULL)
        return refuse (reader, key_node, name, error, "unknown key '%s'; the keys are: %s", key, all);
      if (!g_str_equal (nearest, key))
        return refuse (reader, key_node, name, error, "unknown key '%s'; did you mean '%s'?", key, nearest);
      if (!g_hash_table_add (seen, (char *)key))
        return refuse (reader, key_node, name, error, "'%s' is set twice; keep one", key);
    }
  return TRUE;
}

static gboolean
section_read (ConfigReader *reader, const Section *section, yaml_node_t *node, const char *name,
              gpointer values, GError **error)
{
  if (node != NULL && !keys_check (reader, section, node, name, error))
    return FALSE;

  for (const Setting *setting = section->settings; setting->key != NULL; setting++)
    {
      g_autofree char *key_name = g_strconcat (name, *name != '\0' ? "." : "", setting->key, NULL);
      gpointer field = G_STRUCT_MEMBER_P (values, setting->offset);
      yaml_node_t *member = member_find (reader, node, setting->key);
      if (node_is_absent (member))
        member = NULL;
      if (member == NULL && setting->required)
        return refuse (reader, node, name, error, "'%s' is missing; add it", setting->key);
      if (member == NULL && setting->fallback != NULL
              ? !fallback_read (reader, setting, key_name, field, error)
              : !value_read (reader, setting, member, key_name, field, error))
        return FALSE;
    }
  return section->check == NULL || section->check (values, error) || locate (reader, node, name, error);
}

Config *
config_parse (const char *text, gsize length, const char *path, GError **error)
{
  g_auto (yaml_document_t) document = { 0 };
  if (!document_load (text, length, path, &document, error))
    return NULL;

  g_autoptr (Config) config = g_atomic_rc_box_new0 (Config);
  config->owned = g_array_new (FALSE, FALSE, sizeof (Owned));
  ConfigReader reader = { config, &document, path };
  config->path = own (&reader, g_canonicalize_filename (path, NULL), g_free);
  config->digest =
      own (&reader, g_compute_checksum_for_data (G_CHECKSUM_SHA256, (const guchar *)text, length), g_free);
  reader.folder = own (&reader, g_path_get_dirname (config->path), g_free);
  yaml_node_t *root = yaml_document_get_root_node (&document);
  if (!section_read (&reader, &config_section, node_is_absent (root) ? NULL : root, "", config, error))
    return NULL;
  return g_steal_pointer (&config);
}

Config *
config_load (const char *path, GError **error)
{
  g_autoptr (GMappedFile) file = g_mapped_file_new (path, FALSE, error);
  if (file == NULL)
    return NULL;
  if (g_mapped_file_get_length (file) > MAX_CONFIG_BYTES)
    return fail_null_with (error, ERROR_TOO_LARGE, "%s is larger than the limit of 4 MiB", path);
  return config_parse (g_mapped_file_get_contents (file), g_mapped_file_get_length (file), path, error);
}

Config *
config_ref (const Config *config)
{
  return g_atomic_rc_box_acquire ((Config *)config);
}

static void
config_clear (gpointer data)
{
  g_autoptr (GArray) owned = ((Config *)data)->owned;
  for (guint i = 0; i < owned->len; i++)
    g_array_index (owned, Owned, i).destroy (g_array_index (owned, Owned, i).value);
}

void
config_unref (Config *config)
{
  g_atomic_rc_box_release_full (config, config_clear);
}
