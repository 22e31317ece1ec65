package io.felucca.media.install;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Where packages come from. */
interface PackageSource {
    /** The package's archive, which has been checked. A failure's message says what to do. */
    NpmPackage.Archive fetch(NpmPackage wanted) throws IOException;

    /** A folder of the files that {@code npm pack} writes. */
    static PackageSource folder(Path folder) {
        return wanted -> {
            Path file = folder.resolve(wanted.fileName());
            try (InputStream in = Files.newInputStream(file)) {
                return wanted.read(in);
            } catch (IOException e) {
                String cause = Files.exists(file) ? e.getMessage() : "there is no such file";
                throw new IOException("cannot use " + file + ": " + cause + ". Make it with: npm pack " + wanted, e);
            }
        };
    }
}
