package io.felucca.engine.model;

import io.felucca.api.Bytes;
import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** The contents of a model's file. */
record ModelFile(Bytes bytes) {
    private static final long MOST_BYTES =
            Math.min(Integer.MAX_VALUE - 8, Runtime.getRuntime().maxMemory() / 4);

    static ModelFile read(Path path) {
        if (!Files.isRegularFile(path)) {
            throw new FeluccaException(
                    SqlState.IO, Files.exists(path) ? "this is not a file" : "there is no such file");
        }
        try {
            long size = Files.size(path);
            if (size > MOST_BYTES) {
                throw new FeluccaException(
                        SqlState.OVER_LIMIT,
                        "the file has " + size + " bytes, and a model may have " + MOST_BYTES
                                + ": a quarter of the heap, and under 2 GB");
            }
            return new ModelFile(Bytes.wrap(Files.readAllBytes(path)));
        } catch (IOException e) {
            String cause = e instanceof AccessDeniedException ? "permission denied" : e.getMessage();
            throw new FeluccaException(SqlState.IO, "the file cannot be read: " + cause, e);
        }
    }

    String sha256() {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes.array()));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JVM has SHA-256", e);
        }
    }
}
