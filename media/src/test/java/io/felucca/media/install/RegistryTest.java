package io.felucca.media.install;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Fetching a package from a mock registry on the loopback interface. */
class RegistryTest {
    private static final String PATH = "/npm/@acme/nets/-/nets-1.0.0.tgz";

    private HttpServer server;
    private String address;
    private byte[] archive;
    private NpmPackage wanted;

    @BeforeEach
    void start() throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (OutputStream tar = new GZIPOutputStream(out)) {
            entry(tar, "package/first", "x".repeat(600));
            entry(tar, "package/model/net.bin", "weights");
            tar.write(new byte[1024]);
        }
        archive = out.toByteArray();
        wanted = new NpmPackage("@acme/nets", "1.0.0", archive.length, Digests.integrity(archive));
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.start();
        address = "http://127.0.0.1:" + server.getAddress().getPort() + "/npm";
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void aPackageComesFromTheRegistryThatNpmIsGiven() throws IOException {
        serve(archive);
        NpmPackage.Archive fetched =
                Registry.configured(Map.of("NPM_CONFIG_REGISTRY", address)).fetch(wanted);
        assertThat(fetched.file("model/net.bin")).asString(US_ASCII).isEqualTo("weights");
        assertThatIOException().isThrownBy(() -> fetched.file("other")).withMessage("the package has no other");
    }

    @Test
    void aChangedArchiveIsRefused() {
        archive[20] ^= 1;
        serve(archive);
        assertFails("its checksum is not that of the published package");
    }

    @Test
    void aLongerArchiveIsRefused() {
        serve(Arrays.copyOf(archive, archive.length + 5000));
        assertFails("its checksum is not that of the published package");
    }

    @Test
    void aShorterArchiveIsRefused() {
        serve(Arrays.copyOf(archive, 30));
        assertFails("it has only 30 of the " + archive.length + " bytes");
    }

    @Test
    void aMissingPackageIsNamed() {
        assertFails("HTTP 404");
    }

    @Test
    void aRegistryThatIsDownIsNamed() {
        server.stop(0);
        assertFails("refused");
    }

    @Test
    void aSilentRegistryIsGivenUp() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Registry registry = new Registry("http://127.0.0.1:" + silent.getLocalPort(), Duration.ofMillis(50));
            assertThatIOException().isThrownBy(() -> registry.fetch(wanted)).withMessageContaining("timed out");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "127.0.0.1", "file:///tmp", "http://ann:hidden@127.0.0.1/", "http://127.0.0.1/a b"})
    void aBadAddressIsRefusedAndNotShown(String bad) {
        assertThatIOException()
                .isThrownBy(() -> Registry.at(bad))
                .withMessage("a registry's address starts with https:// or http://, and has no user or password");
    }

    @Test
    void aFolderCanStandInForTheRegistry(@TempDir Path folder) throws IOException {
        assertThatIOException()
                .isThrownBy(() -> PackageSource.folder(folder).fetch(wanted))
                .withMessageEndingWith("there is no such file. Make it with: npm pack @acme/nets@1.0.0");
        Files.write(folder.resolve("acme-nets-1.0.0.tgz"), archive);
        assertThat(PackageSource.folder(folder).fetch(wanted).file("first")).hasSize(600);
    }

    private void assertFails(String cause) {
        assertThatIOException()
                .isThrownBy(() -> Registry.at(address).fetch(wanted))
                .withMessageContainingAll("cannot get @acme/nets@1.0.0 from " + address, cause, "--from");
    }

    private void serve(byte[] body) {
        server.createContext(PATH, exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, body.length);
                exchange.getResponseBody().write(body);
            }
        });
    }

    private static void entry(OutputStream tar, String name, String content) throws IOException {
        tar.write(Arrays.copyOf(name.getBytes(US_ASCII), 124));
        tar.write(Arrays.copyOf("%011o ".formatted(content.length()).getBytes(US_ASCII), 512 - 124));
        tar.write(Arrays.copyOf(content.getBytes(US_ASCII), (content.length() + 511) / 512 * 512));
    }
}
