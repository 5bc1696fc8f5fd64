#include "adapters/http/server_secret.h"
#include <mbedtls/constant_time.h>
#include <mbedtls/md.h>
#include <mbedtls/sha256.h>
#include <unistd.h>

#define SHA256_SIZE 32

gboolean
secret_equal (const char *presented, const char *secret)
{
  if (presented == NULL || secret == NULL || *secret == '\0')
    return FALSE;

  /* Digests have one length, so the secret's own stays hidden too. */
  guchar left[SHA256_SIZE], right[SHA256_SIZE];
  return mbedtls_sha256_ret ((const guchar *)presented, strlen (presented), left, 0) == 0
         && mbedtls_sha256_ret ((const guchar *)secret, strlen (secret), right, 0) == 0
         && mbedtls_ct_memcmp (left, right, SHA256_SIZE) == 0;
}

char *
secret_sign (const char *secret, const char *message, gsize size)
{
  guchar digest[SHA256_SIZE];
  if (mbedtls_md_hmac (mbedtls_md_info_from_type (MBEDTLS_MD_SHA256), (const guchar *)secret, strlen (secret),
                       (const guchar *)message, size, digest)
      != 0)
    g_error ("out of memory");

  GString *hex = g_string_new (NULL);
  for (gsize i = 0; i < SHA256_SIZE; i++)
    g_string_append_printf (hex, "%02x", digest[i]);
  return g_string_free (hex, FALSE);
}

char *
secret_new (void)
{
  guchar bits[32];
  if (getentropy (bits, sizeof bits) != 0)
    g_error ("the system gives no random numbers");
  return g_compute_checksum_for_data (G_CHECKSUM_SHA256, bits, sizeof bits);
}
