package io.felucca.media.install;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.zip.GZIPInputStream;

/** One version of an npm package, with the size and checksum of its archive. */
record NpmPackage(String name, String version, int size, String integrity) {
    private static final int TAR_BLOCK = 512;

    /** Where the archive is, under a registry's address. */
    String path() {
        return name + "/-/" + name.substring(name.indexOf('/') + 1) + "-" + version + ".tgz";
    }

    /** What {@code npm pack} calls the archive. */
    String fileName() {
        return name.replace("@", "").replace('/', '-') + "-" + version + ".tgz";
    }

    /** Reads the archive, and refuses any other. It stops early in a stream that is too long. */
    Archive read(InputStream in) throws IOException {
        byte[] bytes = in.readNBytes(size + 1);
        if (bytes.length < size) {
            throw new IOException("it has only " + bytes.length + " of the " + size + " bytes expected");
        }
        if (!Digests.integrity(bytes).equals(integrity)) {
            throw new IOException("its checksum is not that of the published package");
        }
        return new Archive(bytes);
    }

    @Override
    public String toString() {
        return name + "@" + version;
    }

    /** A gzipped tar file whose checksum was right, so its headers can be trusted. */
    static final class Archive {
        private final byte[] bytes;

        private Archive(byte[] bytes) {
            this.bytes = bytes;
        }

        byte[] file(String path) throws IOException {
            try (InputStream tar = new GZIPInputStream(new ByteArrayInputStream(bytes), 1 << 16)) {
                byte[] header = new byte[TAR_BLOCK];
                while (tar.readNBytes(header, 0, TAR_BLOCK) == TAR_BLOCK && header[0] != 0) {
                    int length = Integer.parseInt(field(header, 124, 12), 8);
                    if (field(header, 0, 100).equals("package/" + path)) {
                        return tar.readNBytes(length);
                    }
                    tar.skipNBytes(length + Math.floorMod(-length, TAR_BLOCK));
                }
            }
            throw new IOException("the package has no " + path);
        }

        /** Fields are padded with zeros or spaces, and {@code trim} removes both. */
        private static String field(byte[] header, int offset, int length) {
            return new String(header, offset, length, StandardCharsets.US_ASCII).trim();
        }
    }
}
