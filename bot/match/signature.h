/* Signatures: what a bug's own text says that its failures print. */
#pragma once

#include "bot/model/subject.h"

#define SIGNATURE_IN_SUMMARY (-1)

typedef enum
{
  SIGNATURE_MESSAGE, /* machine output that reports a fault */
  SIGNATURE_OUTPUT,  /* other machine output */
  SIGNATURE_FRAME,   /* a frame of a stack trace */
  SIGNATURE_TEST,    /* a test's name */
  SIGNATURE_SEARCH,  /* the regex of a CI search link */
  SIGNATURE_PROSE,   /* a person's words: they help to rank bugs; also source code and commands */
} SignatureKind;

typedef struct
{
  SignatureKind kind;
  char *text;  /* masked; for a search, the regex */
  char *quote; /* as the bug has it, unwrapped and unescaped */
  char *jobs;  /* for a search, the regex that limits its jobs, or NULL */
  int comment; /* 0 is the description; or SIGNATURE_IN_SUMMARY */
  BugId bug;   /* whose comment it is, once it belongs to a Family */
} Signature;

/* Bytes of one comment that are read. */
#define SIGNATURE_MAX_COMMENT (256 * 1024)

/* Copies @text, and the start of @quote. */
Signature *signature_new (SignatureKind kind, const char *text, const char *quote, int comment);
void signature_free (Signature *signature);

/* "message", "output", "frame", "test", "search" or "prose". */
const char *signature_kind_name (SignatureKind kind);

/* Appends the Signatures in @text, one comment or summary, to @signatures, each marked with @comment. */
void signatures_extract (const char *text, int comment, GPtrArray *signatures);
