#include "tls.h"

#include <arpa/inet.h>
#include <errno.h>
#include <openssl/err.h>
#include <openssl/x509v3.h>
#include <string.h>
#include <sys/socket.h>

constexpr size_t READ_BUFFER_BYTES = 128 << 10;

/// Formats `tls->error` from `subject` and OpenSSL's first error, and returns false.
static bool set_error(gw_tls *tls, const char *subject, const char *path)
{
    unsigned long code = ERR_peek_error();
    const char *reason = ERR_reason_error_string(code);
    if (ERR_SYSTEM_ERROR(code))
        reason = strerror(ERR_GET_REASON(code));
    else if (tls->session && SSL_get_verify_result(tls->session) != X509_V_OK)
        reason = X509_verify_cert_error_string(SSL_get_verify_result(tls->session));
    snprintf(tls->error, sizeof tls->error, "%s%.200s: %s", subject, path,
             reason ? reason : strerror(errno));
    ERR_clear_error();
    return false;
}

static int read_socket(BIO *bio, char *bytes, int capacity)
{
    const gw_tls *tls = BIO_get_data(bio);
    BIO_clear_retry_flags(bio);
    ssize_t size = recv(tls->socket, bytes, (size_t)capacity, 0);
    if (size < 0 && (errno == EAGAIN || errno == EINTR))
        BIO_set_retry_read(bio);
    if (size == 0)
        BIO_set_flags(bio, BIO_FLAGS_IN_EOF);
    return (int)size;
}

static int queue_ciphertext(BIO *bio, const char *bytes, int size)
{
    const gw_tls *tls = BIO_get_data(bio);
    uint8_t *destination = gw_byte_queue_reserve(tls->ciphertext, (size_t)size);
    if (!destination)
        return -1;
    memcpy(destination, bytes, (size_t)size);
    tls->ciphertext->end += (size_t)size;
    return size;
}

static long control_bio(BIO *bio, int command, long, void *)
{
    if (command == BIO_CTRL_EOF)
        return BIO_test_flags(bio, BIO_FLAGS_IN_EOF) != 0;
    return command == BIO_CTRL_FLUSH;
}

static bool attach_bio(gw_tls *tls)
{
    tls->bio_method = BIO_meth_new(BIO_TYPE_SOURCE_SINK, "gridwalk client");
    if (!tls->bio_method)
        return false;
    BIO_meth_set_read(tls->bio_method, read_socket);
    BIO_meth_set_write(tls->bio_method, queue_ciphertext);
    BIO_meth_set_ctrl(tls->bio_method, control_bio);
    BIO *bio = BIO_new(tls->bio_method);
    if (!bio)
        return false;
    BIO_set_data(bio, tls);
    BIO_set_init(bio, 1);
    SSL_set_bio(tls->session, bio, bio);
    return true;
}

static bool configure_context(gw_tls *tls, SSL_CTX *context, const gw_client_def *def)
{
    SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
    SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
    // Frames carry their length, so a truncated stream is detected without close_notify.
    SSL_CTX_set_options(context, SSL_OP_IGNORE_UNEXPECTED_EOF | SSL_OP_NO_RENEGOTIATION);
    SSL_CTX_set_read_ahead(context, 1);
    SSL_CTX_set_default_read_buffer_len(context, READ_BUFFER_BYTES);
    // An encrypted key then fails to load, instead of prompting on the terminal.
    SSL_CTX_set_default_passwd_cb_userdata(context, "");

    if (def->ca_file && !SSL_CTX_load_verify_file(context, def->ca_file))
        return set_error(tls, "cannot load the CA file ", def->ca_file);
    if (!def->ca_file && !SSL_CTX_set_default_verify_paths(context))
        return set_error(tls, "cannot load the system's CA certificates", "");
    if (def->cert_file && !SSL_CTX_use_certificate_chain_file(context, def->cert_file))
        return set_error(tls, "cannot load the certificate file ", def->cert_file);
    const char *key_file = def->key_file ? def->key_file : def->cert_file;
    if (key_file && !(SSL_CTX_use_PrivateKey_file(context, key_file, SSL_FILETYPE_PEM) &&
                      SSL_CTX_check_private_key(context)))
        return set_error(tls, "cannot load the key file ", key_file);
    return true;
}

static bool set_expected_name(SSL *session, const char *name)
{
    struct in6_addr address;
    if (inet_pton(AF_INET, name, &address) == 1 || inet_pton(AF_INET6, name, &address) == 1)
        return X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(session), name);
    SSL_set_hostflags(session, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
    return SSL_set1_host(session, name) && SSL_set_tlsext_host_name(session, name);
}

bool gw_tls_init(gw_tls *tls, const gw_client_def *def, const char *host, int socket,
                 gw_byte_queue *ciphertext)
{
    *tls = (gw_tls){.socket = socket, .ciphertext = ciphertext};
    ERR_clear_error();
    SSL_CTX *context = SSL_CTX_new(TLS_client_method());
    if (context && !configure_context(tls, context, def)) {
        SSL_CTX_free(context);
        return false;
    }
    tls->session = context ? SSL_new(context) : nullptr;
    SSL_CTX_free(context);
    // OpenSSL would take an empty name as a request to verify none.
    const char *name = def->server_name && *def->server_name ? def->server_name : host;
    if (!tls->session || !attach_bio(tls) || !set_expected_name(tls->session, name))
        return set_error(tls, "cannot set up TLS for ", name);
    return true;
}

void gw_tls_destroy(gw_tls *tls)
{
    SSL_free(tls->session);
    BIO_meth_free(tls->bio_method);
    tls->session = nullptr;
    tls->bio_method = nullptr;
}

static gw_tls_result classify_result(gw_tls *tls, int return_value, const char *subject)
{
    switch (SSL_get_error(tls->session, return_value)) {
    case SSL_ERROR_NONE:
        return GW_TLS_OK;
    case SSL_ERROR_WANT_READ:
        return GW_TLS_NEEDS_INPUT;
    case SSL_ERROR_ZERO_RETURN:
        return GW_TLS_CLOSED;
    default:
        set_error(tls, subject, "");
        return GW_TLS_FAILED;
    }
}

gw_tls_result gw_tls_continue_handshake(gw_tls *tls)
{
    ERR_clear_error();
    return classify_result(tls, SSL_connect(tls->session), "the TLS handshake failed");
}

bool gw_tls_encrypt(gw_tls *tls, gw_byte_queue *plaintext)
{
    size_t size = gw_byte_queue_get_size(plaintext);
    if (size > 0 && !SSL_write_ex(tls->session, plaintext->bytes + plaintext->start, size, &size))
        return set_error(tls, "cannot encrypt a request", "");
    gw_byte_queue_clear(plaintext);
    return true;
}

gw_tls_result gw_tls_read(gw_tls *tls, gw_byte_queue *plaintext)
{
    ERR_clear_error();
    size_t old_size = gw_byte_queue_get_size(plaintext);
    gw_tls_result result = GW_TLS_OK;
    do {
        uint8_t *buffer = gw_byte_queue_reserve(plaintext, SSL3_RT_MAX_PLAIN_LENGTH);
        if (!buffer) {
            set_error(tls, "cannot store a response", "");
            return GW_TLS_FAILED;
        }
        size_t size = 0;
        int return_value = SSL_read_ex(tls->session, buffer, SSL3_RT_MAX_PLAIN_LENGTH, &size);
        result = classify_result(tls, return_value, "TLS error");
        plaintext->end += size;
    } while (result == GW_TLS_OK && SSL_has_pending(tls->session));
    // The responses before a close are delivered first. The next read reports the close again.
    return gw_byte_queue_get_size(plaintext) > old_size ? GW_TLS_OK : result;
}
