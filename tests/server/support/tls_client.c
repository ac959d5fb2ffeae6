#include "tls_client.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

void create_certificates(fixture *self, const char *subdirectory)
{
    char *arguments[] = {TEST_DIRECTORY "/../../docker/make-certificates.sh",
                         (char *)fixture_get_path(self, subdirectory), nullptr};
    pid_t id = 0;
    int status = -1;
    assert_int_equal(posix_spawn(&id, arguments[0], nullptr, nullptr, arguments, environ), 0);
    waitpid(id, &status, 0);
    assert_int_equal(status, 0);
}

static const char *get_file_path(fixture *self, const char *subdirectory, const char *name)
{
    char relative_path[128];
    snprintf(relative_path, sizeof relative_path, "%s/%s", subdirectory, name);
    return fixture_get_path(self, relative_path);
}

bool tls_connect(fixture *self, test_client *client, int port, tls_options options)
{
    signal(SIGPIPE, SIG_IGN); // OpenSSL writes without MSG_NOSIGNAL.
    SSL_CTX *context = SSL_CTX_new(TLS_client_method());
    SSL_CTX_set_security_level(context, 0); // So that only the server rejects old versions.
    SSL_CTX_set_min_proto_version(context, 0);
    SSL_CTX_set_max_proto_version(context, options.max_version);
    SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
    assert_true(
        SSL_CTX_load_verify_file(context, get_file_path(self, options.authority, "ca.pem")));
    if (options.certificate) {
        assert_true(SSL_CTX_use_certificate_chain_file(
            context, get_file_path(self, options.certificate, "client.pem")));
        assert_true(SSL_CTX_use_PrivateKey_file(
            context, get_file_path(self, options.certificate, "client-key.pem"), SSL_FILETYPE_PEM));
    }
    client_close(client);
    client_connect(client, port);
    client->ssl = SSL_new(context);
    SSL_CTX_free(context);
    SSL_set_fd(client->ssl, client->socket);
    SSL_set1_host(client->ssl, "localhost");
    bool is_connected = SSL_connect(client->ssl) == 1;
    ERR_clear_error();
    return is_connected;
}
