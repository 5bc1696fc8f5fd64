/* regbot's one error domain. An error is set once, where it arises, and quotes the value at fault. */
#pragma once

#include <glib.h>

#define REGBOT_ERROR g_quark_from_static_string ("regbot")

typedef enum
{
  ERROR_FAILED,
  ERROR_USAGE,       /* the request was wrong: exit status 2, HTTP 400 */
  ERROR_NOT_FOUND,   /* HTTP 404 */
  ERROR_DENIED,      /* HTTP 403 */
  ERROR_TEMPORARY,   /* worth trying again later */
  ERROR_TOO_LARGE,   /* a documented limit was reached */
  ERROR_UNCONFIRMED, /* it was sent and the answer was lost, so it may well have arrived */
} ErrorCode;

/* Set @error and give FALSE or NULL, for `return fail (error, "...", ...);`. */
#define fail_with(error, code, ...) (g_set_error (error, REGBOT_ERROR, code, __VA_ARGS__), FALSE)
#define fail(error, ...) fail_with (error, ERROR_FAILED, __VA_ARGS__)
#define fail_null_with(error, code, ...) (g_set_error (error, REGBOT_ERROR, code, __VA_ARGS__), NULL)
#define fail_null(error, ...) fail_null_with (error, ERROR_FAILED, __VA_ARGS__)

static inline gboolean
error_is (const GError *error, ErrorCode code)
{
  return g_error_matches (error, REGBOT_ERROR, code);
}
