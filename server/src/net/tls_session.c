/// OpenSSL does its I/O through a BIO of ours. Its reads have a budget, so that a stream of records
/// with no data cannot stall a loop. Its writes are gathered into one system call, and never block,
/// so that no operation has to be repeated.
#include "net/tls_session.h"

#include "base/log.h"
#include "base/macros.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <string.h>

/// An estimate of OpenSSL's memory for a connection, with its two record buffers.
constexpr size_t SESSION_MEMORY_BYTES = 64 << 10;
constexpr size_t RECORD_OVERHEAD_BYTES = 32;

// The BIO

static int read_ciphertext(BIO *bio, char *bytes, int capacity)
{
    tls_session *self = BIO_get_data(bio);
    ssize_t received = 0;
    if (self->read_budget > 0 && !self->error)
        received = socket_receive(self->socket, bytes, (size_t)capacity);
    if (received > 0 && !self->has_received && bytes[0] != SSL3_RT_HANDSHAKE)
        received = IO_NOT_TLS;
    // A short read has emptied the socket.
    self->read_budget -=
        received < capacity ? self->read_budget : MIN(self->read_budget, (size_t)received);
    BIO_clear_retry_flags(bio);
    if (received > 0) {
        self->has_received = true;
        return (int)received;
    }
    // The end of the input is hidden from OpenSSL, so that it still writes after a half-close.
    if (received < 0)
        self->error = received;
    BIO_set_retry_read(bio);
    return -1;
}

static bool reserve_unsent(tls_session *self, size_t size)
{
    size_t used = self->unsent ? self->unsent->end : 0;
    if (self->unsent && used + size <= byte_buffer_get_capacity(self->unsent))
        return true;
    byte_buffer *grown = byte_buffer_resize(self->quota, self->unsent, 2 * used + size);
    if (grown)
        self->unsent = grown;
    return grown != nullptr;
}

static int write_ciphertext(BIO *bio, const char *bytes, int size)
{
    tls_session *self = BIO_get_data(bio);
    if (!reserve_unsent(self, (size_t)size)) {
        self->error = IO_OUT_OF_MEMORY;
        return -1;
    }
    memcpy(self->unsent->bytes + self->unsent->end, bytes, (size_t)size);
    self->unsent->end += (size_t)size;
    return size;
}

static long control_bio(BIO *, int command, long, void *)
{
    return command == BIO_CTRL_FLUSH;
}

static BIO_METHOD *bio_method;

static void create_bio_method()
{
    bio_method = BIO_meth_new(BIO_get_new_index() | BIO_TYPE_SOURCE_SINK, "gridwalk");
    if (!bio_method)
        return;
    BIO_meth_set_read(bio_method, read_ciphertext);
    BIO_meth_set_write(bio_method, write_ciphertext);
    BIO_meth_set_ctrl(bio_method, control_bio);
}

static bool attach_bio(tls_session *self)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_bio_method);
    BIO *bio = bio_method ? BIO_new(bio_method) : nullptr;
    if (!bio)
        return false;
    BIO_set_data(bio, self);
    BIO_set_init(bio, true);
    SSL_set_bio(self->ssl, bio, bio);
    return true;
}

// The session

tls_session *tls_session_create(tls_context *context, int socket, memory_quota *quota,
                                bool requires_certificate)
{
    tls_session *self = memory_resize(quota, nullptr, sizeof *self);
    if (!self || !memory_charge(quota, SESSION_MEMORY_BYTES)) {
        memory_free(self);
        return nullptr;
    }
    *self = (tls_session){tls_context_create_ssl(context), socket, .quota = quota};
    if (!self->ssl || !attach_bio(self)) {
        tls_session_destroy(self);
        return nullptr;
    }
    if (context->client_ca_path && requires_certificate)
        SSL_set_verify(self->ssl, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, nullptr);
    SSL_set_accept_state(self->ssl);
    return self;
}

void tls_session_destroy(tls_session *self)
{
    if (!self)
        return;
    SSL_free(self->ssl);
    memory_uncharge(self->quota, SESSION_MEMORY_BYTES);
    memory_free(self->unsent);
    memory_free(self);
}

/// Returns 0, or an IO_* error.
static ssize_t flush_unsent(tls_session *self)
{
    byte_buffer *unsent = self->unsent;
    if (!unsent)
        return 0;
    ssize_t sent =
        socket_send(self->socket, unsent->bytes + unsent->start, byte_buffer_get_size(unsent));
    if (sent < 0)
        return sent;
    unsent->start += (size_t)sent;
    if (unsent->start == unsent->end) {
        memory_free(unsent);
        self->unsent = nullptr;
    }
    return 0;
}

/// Records why a read or write failed, unless it only needs more input.
static void record_failure(tls_session *self)
{
    int error = SSL_get_error(self->ssl, 0);
    if (error == SSL_ERROR_WANT_READ)
        return;
    if (error == SSL_ERROR_ZERO_RETURN) {
        self->error = IO_END_OF_INPUT;
    } else if (self->error != IO_OUT_OF_MEMORY) {
        self->error = IO_TLS_FAILED;
        const char *reason = ERR_reason_error_string(ERR_peek_error());
        LOG(LOG_DEBUG, "tls_connection_failed", LOG_TEXT("cause", reason ? reason : "unknown"));
    }
    ERR_clear_error();
}

ssize_t tls_session_receive(tls_session *self, uint8_t *bytes, size_t capacity)
{
    self->read_budget = capacity;
    size_t total = 0;
    for (bool has_input = !self->error; has_input && total < capacity;) {
        size_t size = 0;
        if (!SSL_read_ex(self->ssl, bytes + total, capacity - total, &size))
            record_failure(self);
        total += size;
        has_input = size > 0 && (self->read_budget > 0 || SSL_has_pending(self->ssl));
    }
    self->is_established = self->is_established || SSL_is_init_finished(self->ssl);
    if (flush_unsent(self) < 0 && !self->error) // The handshake's messages, or an alert.
        self->error = IO_RESET;
    self->has_buffered_input =
        total > 0 && (self->error || (total == capacity && SSL_has_pending(self->ssl)));
    return total > 0 ? (ssize_t)total : self->error;
}

ssize_t tls_session_send(tls_session *self, const struct iovec *parts, size_t count)
{
    ssize_t error = flush_unsent(self);
    if (error || self->unsent || !self->is_established || count == 0)
        return error;
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += parts[i].iov_len;
    size_t record_count = count + total / SSL3_RT_MAX_PLAIN_LENGTH;
    if (!reserve_unsent(self, total + record_count * RECORD_OVERHEAD_BYTES))
        return IO_OUT_OF_MEMORY;
    for (size_t i = 0; i < count; i++) {
        if (!SSL_write_ex(self->ssl, parts[i].iov_base, parts[i].iov_len, &(size_t){})) {
            ERR_clear_error();
            return self->error == IO_OUT_OF_MEMORY ? IO_OUT_OF_MEMORY : IO_TLS_FAILED;
        }
    }
    error = flush_unsent(self);
    return error ? error : (ssize_t)total;
}

void tls_session_end_output(tls_session *self)
{
    if (!self->is_established || self->error == IO_TLS_FAILED)
        return;
    SSL_shutdown(self->ssl);
    ERR_clear_error();
    flush_unsent(self);
    memory_free(self->unsent);
    self->unsent = nullptr;
}

bool tls_session_has_client_certificate(const tls_session *self)
{
    return self->is_established && SSL_get0_peer_certificate(self->ssl) &&
           SSL_get_verify_result(self->ssl) == X509_V_OK;
}
