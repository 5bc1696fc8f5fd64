/* The ways in which secrets are printed, for secrets.c. */
#pragma once

#include <glib.h>

#define SECRET_MAX_CUES 40

typedef enum
{
  FROM_CUE,
  FROM_NAME, /* the start of the name that holds the cue */
  FROM_WORD, /* the last space or quote before the cue */
} SecretStart;

typedef struct
{
  const char *cues[SECRET_MAX_CUES]; /* literals in any letter case, one of which must be there */
  const char *pattern;               /* PCRE2; \K marks where the secret begins */
  SecretStart start;                 /* where the pattern is tried */
} SecretKind;

/* The first two kinds mark a private key, which lies in the lines between them. */
enum
{
  SECRET_KEY_BEGIN,
  SECRET_KEY_END,
};

extern const SecretKind secret_kinds[];
extern const guint n_secret_kinds;
