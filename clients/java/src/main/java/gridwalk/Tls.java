package gridwalk;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.InvalidKeyException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Creates the argument of {@link Client.Builder#tls(SSLContext)} from PEM files. */
public final class Tls {
    private static final Pattern PRIVATE_KEY =
        Pattern.compile("-----BEGIN PRIVATE KEY-----([^-]+)-----END PRIVATE KEY-----");
    /** The key store exists only in memory. */
    private static final char[] NO_PASSWORD = {};

    private Tls() {}

    /** Trusts only the certificate authorities in {@code caFile}. */
    public static SSLContext createContext(Path caFile)
        throws IOException, GeneralSecurityException {
        return createContext(caFile, null);
    }

    /** Also presents a client certificate. {@code keyFile} has an unencrypted PKCS #8 key. */
    public static SSLContext createContext(Path caFile, Path certificateFile, Path keyFile)
        throws IOException, GeneralSecurityException {
        Certificate[] chain = readCertificates(certificateFile);
        KeyStore store = createKeyStore();
        store.setKeyEntry("client", readKey(keyFile, chain[0].getPublicKey().getAlgorithm()),
                          NO_PASSWORD, chain);
        var factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        factory.init(store, NO_PASSWORD);
        return createContext(caFile, factory.getKeyManagers());
    }

    private static SSLContext createContext(Path caFile, KeyManager[] keyManagers)
        throws IOException, GeneralSecurityException {
        KeyStore store = createKeyStore();
        for (Certificate authority : readCertificates(caFile)) {
            store.setCertificateEntry("authority-" + store.size(), authority);
        }
        var factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keyManagers, factory.getTrustManagers(), null);
        return context;
    }

    private static KeyStore createKeyStore() throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        return store;
    }

    private static Certificate[] readCertificates(Path file)
        throws IOException, CertificateException {
        try (InputStream input = Files.newInputStream(file)) {
            Certificate[] certificates = CertificateFactory.getInstance("X.509")
                .generateCertificates(input).toArray(Certificate[]::new);
            if (certificates.length == 0) {
                throw new CertificateException(file + " has no certificate");
            }
            return certificates;
        }
    }

    private static PrivateKey readKey(Path file, String algorithm)
        throws IOException, GeneralSecurityException {
        Matcher matcher = PRIVATE_KEY.matcher(Files.readString(file));
        if (!matcher.find()) {
            throw new InvalidKeyException(file + " has no unencrypted PKCS #8 key: convert it with"
                                          + " 'openssl pkcs8 -topk8 -nocrypt'");
        }
        return KeyFactory.getInstance(algorithm).generatePrivate(
            new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(matcher.group(1))));
    }
}
