/* The commits that a repository gained from one payload to another. */
#pragma once

#include "bot/model/payload.h"

/* Borrows its strings. An empty @base stands for the history up to @head. */
typedef struct
{
  const char *repository;
  const char *base;
  const char *head;
} CommitRange;

/* An array of CommitRange for the repositories whose commits differ, borrowing from the two arrays of Image.
 * A repository that @from lacks has an empty base. */
GArray *ranges_between (const GPtrArray *from, const GPtrArray *to);

/* The names of the images of @to that moved by @range. */
GStrv images_of_range (const GPtrArray *from, const GPtrArray *to, const CommitRange *range);
