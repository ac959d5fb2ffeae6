#include "net/tls_context.h"

#include "base/log.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <string.h>

/// Logs the first error in OpenSSL's queue, which is the root cause. Returns false.
static bool log_failure(const char *path, const char *expected)
{
    unsigned long error = ERR_get_error();
    const char *reason =
        ERR_SYSTEM_ERROR(error) ? strerror(ERR_GET_REASON(error)) : ERR_reason_error_string(error);
    ERR_clear_error();
    char cause[256];
    snprintf(cause, sizeof cause, "cannot load %s: %s", expected,
             reason ? reason : "unknown error");
    LOG(LOG_ERROR, "tls_failed", LOG_TEXT("path", path), LOG_TEXT("cause", cause));
    return false;
}

static bool configure_protocol(SSL_CTX *context)
{
    // Without resumption, every connection is verified against the current client authority.
    SSL_CTX_set_options(context, SSL_OP_NO_TICKET | SSL_OP_NO_RENEGOTIATION |
                                     SSL_OP_CIPHER_SERVER_PREFERENCE | SSL_OP_PRIORITIZE_CHACHA);
    SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
    SSL_CTX_set_num_tickets(context, 0);
    // The buffer keeps its default size of one record: OpenSSL moves all that follows each record.
    SSL_CTX_set_read_ahead(context, true);
    // With no password, OpenSSL would prompt on the terminal for an encrypted key.
    SSL_CTX_set_default_passwd_cb_userdata(context, "");
    return SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION) &&
           SSL_CTX_set_cipher_list(context, "ECDHE+AESGCM:ECDHE+CHACHA20") &&
           SSL_CTX_set_ciphersuites(context, "TLS_AES_128_GCM_SHA256:TLS_AES_256_GCM_SHA384:"
                                             "TLS_CHACHA20_POLY1305_SHA256");
}

static bool load_files(const tls_context *self, SSL_CTX *context)
{
    if (SSL_CTX_use_certificate_chain_file(context, self->certificate_path) != 1)
        return log_failure(self->certificate_path, "a PEM certificate chain");
    if (SSL_CTX_use_PrivateKey_file(context, self->key_path, SSL_FILETYPE_PEM) != 1 ||
        SSL_CTX_check_private_key(context) != 1)
        return log_failure(self->key_path, "the certificate's unencrypted PEM private key");
    if (self->client_ca_path && SSL_CTX_load_verify_file(context, self->client_ca_path) != 1)
        return log_failure(self->client_ca_path, "a PEM certificate authority");
    if (self->client_ca_path)
        SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
    return true;
}

bool tls_context_reload(tls_context *self)
{
    SSL_CTX *loaded = SSL_CTX_new(TLS_server_method());
    bool succeeded = loaded && configure_protocol(loaded)
                         ? load_files(self, loaded)
                         : log_failure(self->certificate_path, "OpenSSL's configuration");
    SSL_CTX *unused = loaded;
    if (succeeded) {
        pthread_mutex_lock(&self->mutex);
        unused = self->current;
        self->current = loaded;
        pthread_mutex_unlock(&self->mutex);
    }
    SSL_CTX_free(unused); // Each of its connections holds a reference.
    return succeeded;
}

bool tls_context_init(tls_context *self, const settings *config)
{
    *self = (tls_context){.certificate_path = config->text[SETTING_TLS_SERVER_CERT],
                          .key_path = config->text[SETTING_TLS_SERVER_KEY],
                          .client_ca_path = config->text[SETTING_TLS_CLIENT_CA],
                          .mutex = PTHREAD_MUTEX_INITIALIZER};
    return tls_context_reload(self);
}

void tls_context_destroy(tls_context *self)
{
    SSL_CTX_free(self->current);
}

SSL *tls_context_create_ssl(tls_context *self)
{
    pthread_mutex_lock(&self->mutex);
    SSL *ssl = SSL_new(self->current);
    pthread_mutex_unlock(&self->mutex);
    ERR_clear_error();
    return ssl;
}
