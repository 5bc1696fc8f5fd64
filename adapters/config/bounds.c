#include "adapters/config/bounds.h"

#include "bot/util/error.h"

#define MAX_DEPTH 32
#define MAX_ANCHORS 1000
#define MAX_VALUES 100000
#define MAX_TEXT_BYTES (8 << 20)

#define TOO_DEEP "values nest more than " G_STRINGIFY (MAX_DEPTH) " deep"
#define TOO_MANY "the file has more than " G_STRINGIFY (MAX_VALUES) " keys and values"

typedef struct
{
  int depth, anchors, values;
  gsize text_bytes;
} Counts;

/* Gives the limit that @token breaks, or NULL. */
static const char *
token_count (const yaml_token_t *token, Counts *counts)
{
  switch (token->type)
    {
    case YAML_BLOCK_SEQUENCE_START_TOKEN:
    case YAML_BLOCK_MAPPING_START_TOKEN:
    case YAML_FLOW_SEQUENCE_START_TOKEN:
    case YAML_FLOW_MAPPING_START_TOKEN:
      return ++counts->depth > MAX_DEPTH ? TOO_DEEP : NULL;
    case YAML_BLOCK_END_TOKEN:
    case YAML_FLOW_SEQUENCE_END_TOKEN:
    case YAML_FLOW_MAPPING_END_TOKEN:
      counts->depth = MAX (counts->depth - 1, 0);
      return NULL;
    case YAML_BLOCK_ENTRY_TOKEN:
    case YAML_FLOW_ENTRY_TOKEN:
    case YAML_KEY_TOKEN:
      return ++counts->values > MAX_VALUES ? TOO_MANY : NULL;
    case YAML_ANCHOR_TOKEN:
      return ++counts->anchors > MAX_ANCHORS ? "the file has more than " G_STRINGIFY (MAX_ANCHORS) " anchors"
                                             : NULL;
    case YAML_TAG_DIRECTIVE_TOKEN:
      return "%TAG has no use here; remove it";
    default:
      return NULL;
    }
}

gboolean
bounds_check_text (const char *text, gsize length, const char *path, GError **error)
{
  g_auto (yaml_parser_t) parser;
  yaml_parser_initialize (&parser);
  yaml_parser_set_input_string (&parser, (const unsigned char *)text, length);

  Counts counts = { 0 };
  for (yaml_token_t token; yaml_parser_scan (&parser, &token) && token.type != YAML_STREAM_END_TOKEN;)
    {
      const char *problem = token_count (&token, &counts);
      gsize line = token.start_mark.line + 1;
      yaml_token_delete (&token);
      if (problem != NULL)
        return fail (error, "%s:%zu: %s", path, line, problem);
    }
  return TRUE;
}

/* Gives the limit that the tree under @index breaks, or NULL. */
static const char *
tree_count (yaml_document_t *document, int index, int depth, Counts *counts)
{
  const yaml_node_t *node = yaml_document_get_node (document, index);
  const char *problem = NULL;
  if (depth > MAX_DEPTH)
    return TOO_DEEP;
  if (++counts->values > MAX_VALUES)
    return TOO_MANY;

  if (node->type == YAML_SCALAR_NODE)
    {
      counts->text_bytes += node->data.scalar.length;
      return counts->text_bytes > MAX_TEXT_BYTES ? "the file has more than 8 MiB of text" : NULL;
    }
  if (node->type == YAML_SEQUENCE_NODE)
    for (int *item = node->data.sequence.items.start; !problem && item < node->data.sequence.items.top;
         item++)
      problem = tree_count (document, *item, depth + 1, counts);
  else
    for (yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         !problem && pair < node->data.mapping.pairs.top; pair++)
      problem = tree_count (document, pair->key, depth + 1, counts)
                    ?: tree_count (document, pair->value, depth + 1, counts);
  return problem;
}

gboolean
bounds_check_document (yaml_document_t *document, const char *path, GError **error)
{
  const char *problem =
      yaml_document_get_root_node (document) != NULL ? tree_count (document, 1, 0, &(Counts){ 0 }) : NULL;
  return problem == NULL || fail (error, "%s: %s, counting what each alias stands for", path, problem);
}
