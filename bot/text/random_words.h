/* The second line of defence, for text that leaves regbot: a secret that nothing names still looks random. */
#pragma once

/* A copy of @text, which the caller frees, with each long random-looking word redacted. Hexadecimal digests,
 * UUIDs, the paths of URLs and what is labelled as an id or a digest stay. */
char *random_words_redact (const char *text);
