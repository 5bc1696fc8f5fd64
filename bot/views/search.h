/* A search for what a person typed or pasted. docs/search-and-rules.md describes the result. */
#pragma once

#include "bot/bot.h"
#include "bot/ports/store_runs.h"
#include "bot/ports/store_text.h"

#define SEARCH_MAX_LIMIT 500

typedef struct
{
  const char *typed;
  gboolean is_literal; /* otherwise it is a regular expression, unless it turns out to be pasted text */
  RunFilter runs;
  TextKind kinds; /* 0 searches no runs */
  gboolean in_bugs;
  int context;
  gsize limit;
} SearchRequest;

/* `read_as_text` says that what could have been a regular expression was taken for plain text. */
json_object *search_view (Bot *bot, const SearchRequest *request, GError **error);
