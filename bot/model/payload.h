/* A payload: one build of the whole product, made of images that each come from a commit.
 * In a project with no payloads, each tested commit is a payload with one image. */
#pragma once

#include <glib.h>

typedef struct
{
  char *name;       /* the image, or the repository's name for a tested commit */
  char *repository; /* as repository_url_normalize() gives it */
  char *commit;
} Image;

typedef struct
{
  char *name;          /* the tag or the tested commit: what Run.payload holds */
  char *source;        /* the configured source; NULL for a tested commit */
  char *stream;        /* builds that follow one another, such as 4.6.0-0.nightly */
  char *release;       /* such as 4.6; "" when there is none */
  gint64 created;      /* when it was built, or committed */
  char *phase;         /* in lower case, such as accepted or rejected; or NULL */
  char *promoted_from; /* the payload that a named release is a copy of; or NULL */
  char *url;           /* its page; or NULL */
  gboolean complete;   /* every image is known, and not only those that a changelog names */
  char *compared_with; /* the payload before it when a sync last queued its changes; or NULL */
} Payload;

/* A payload whose stream, release and time are what @name tells. With no version in @name, the stream is
 * @source and the time is 0. */
Payload *payload_new (const char *name, const char *source);
void payload_free (Payload *payload);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Payload, payload_free)

/* Whether one of the two follows from the other: the same stream and release. */
gboolean payload_same_line (const Payload *a, const Payload *b);

/* Oldest first: by time, then by version. */
int payload_compare (const Payload *a, const Payload *b);

/* Splits @payloads, which are oldest first, into one array for each stream and release. Within one, versions
 * are in version order. The payloads are borrowed. */
GPtrArray *payloads_by_line (const GPtrArray *payloads);

Image *image_new (const char *name, const char *repository, const char *commit);
void image_free (Image *image);

/* @url without credentials, trailing slashes and ".git"; git@host:org/name becomes https://host/org/name.
 * The caller frees it. */
char *repository_url_normalize (const char *url);

/* "org/name": the last two parts of a normalized @url, pointing into it. */
const char *repository_name (const char *url);

/* Whether @text is 7 to 40 hexadecimal digits. */
gboolean commit_id_is_valid (const char *text);
