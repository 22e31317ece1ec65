package io.felucca.media.install;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** An npm registry that needs no login. */
final class Registry implements PackageSource {

    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final URI address;
    private final Duration patience;

    /** @param patience how long the registry may be silent */
    Registry(String address, Duration patience) throws IOException {
        this.address = parse(address);
        this.patience = patience;
    }

    static Registry at(String address) throws IOException {
        return new Registry(address, PATIENCE);
    }

    /** The one that npm would use. */
    static Registry configured(Map<String, String> environment) throws IOException {
        return at(
                environment.entrySet().stream()
                        .filter(variable -> variable.getKey().equalsIgnoreCase("npm_config_registry"))
                        .map(Map.Entry::getValue)
                        .filter(value -> !value.isBlank())
                        .findFirst()
                        .or(Registry::askNpm)
                        .orElseThrow(
                                () -> new IOException(
                                        "cannot tell which npm registry to use, since npm is not installed. Name one with --registry URL, or give the packages with --from FOLDER.")));
    }

    @Override
    public NpmPackage.Archive fetch(NpmPackage wanted) throws IOException {
        HttpURLConnection connection =
                (HttpURLConnection) address.resolve(wanted.path()).toURL().openConnection();
        connection.setConnectTimeout((int) patience.toMillis());
        connection.setReadTimeout((int) patience.toMillis());
        try {
            if (connection.getResponseCode() != HttpURLConnection.HTTP_OK) {
                throw new IOException("the answer was HTTP " + connection.getResponseCode());
            }
            try (InputStream in = connection.getInputStream()) {
                return wanted.read(in);
            }
        } catch (IOException e) {
            String cause = e instanceof UnknownHostException ? "the host's name is not known" : e.getMessage();
            throw new IOException(
                    "cannot get " + wanted + " from " + address + ": " + cause + ". Check the network, name another"
                            + " registry with --registry, or fetch the packages with npm pack and use --from.",
                    e);
        } finally {
            connection.disconnect();
        }
    }

    /** Messages show the address, so one with a password in it is refused without being shown. */
    private static URI parse(String text) throws IOException {
        String rule = "a registry's address starts with https:// or http://, and has no user or password";
        try {
            URI address = new URI(text.endsWith("/") ? text : text + "/");
            if (!text.matches("https?://[^/@]+(/.*)?") || address.getPort() > 0xFFFF) {
                throw new IOException(rule);
            }
            return address;
        } catch (URISyntaxException e) {
            throw new IOException(rule, e);
        }
    }

    /** Only npm knows all the places that its configuration can be in. Empty if it is not installed. */
    private static Optional<String> askNpm() {
        String program = System.getProperty("os.name").startsWith("Windows") ? "npm.cmd" : "npm";
        try {
            Process npm = new ProcessBuilder(program, "config", "get", "registry")
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            try (InputStream answer = npm.getInputStream()) {
                return npm.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS) && npm.exitValue() == 0
                        ? Optional.of(new String(answer.readAllBytes(), StandardCharsets.UTF_8).strip())
                        : Optional.empty();
            } finally {
                npm.destroy();
            }
        } catch (IOException e) {
            return Optional.empty();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Optional.empty();
        }
    }
}
