/* A cluster's title: one short line that a person recognises the fault by. */
#pragma once

#define TITLE_LENGTH 110 /* characters */

/* @headline may be empty, and @test NULL, but not both. The caller frees the result. */
char *title_of_failure (const char *headline, const char *test);
