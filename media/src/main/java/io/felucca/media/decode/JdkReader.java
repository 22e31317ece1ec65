package io.felucca.media.decode;

import io.felucca.api.FeluccaException;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.regex.Pattern;
import javax.imageio.IIOException;
import javax.imageio.ImageIO;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.stream.ImageInputStream;
import javax.imageio.stream.MemoryCacheImageInputStream;

/** Decodes through ImageIO, in memory, treating its warnings about lost pixels as errors. */
final class JdkReader {
    private static final Pattern TRUNCATION = Pattern.compile("(?i)truncated|premature end");

    /** Many cameras leave a few stray bytes between a JPEG's segments; those lose nothing. */
    private static final Pattern DAMAGE = Pattern.compile("(?i)corrupt(?!.*: \\d extraneous)|out.of.sequence");

    /** Tiles are padded, so those of a small image may be larger than it is. */
    private static final long LARGEST_USUAL_TILE = 4096 * 4096;

    private JdkReader() {}

    static BufferedImage read(byte[] bytes, Header header, Sampling sampling) {
        Format format = header.format();
        ImageReader reader = ImageIO.getImageReadersByFormatName(format.name()).next();
        StringBuilder warnings = new StringBuilder();
        reader.addIIOReadWarningListener((source, warning) -> {
            if (TRUNCATION.matcher(warning).find() || DAMAGE.matcher(warning).find()) {
                warnings.append(warnings.isEmpty() ? warning : "");
            }
        });
        try (ImageInputStream input = new MemoryCacheImageInputStream(new ByteArrayInputStream(bytes))) {
            reader.setInput(input, true, true);
            checkSize(reader, header);
            ImageReadParam parameters = reader.getDefaultReadParam();
            parameters.setSourceSubsampling(sampling.across(), sampling.down(), 0, 0);
            if (format == Format.JPEG && !hasOwnColours(reader)) {
                reader.readRaster(0, parameters);
                checkWarnings(warnings.toString(), format);
                return OpenCvReader.sound(bytes, header, sampling);
            }
            BufferedImage image = reader.read(0, parameters);
            checkWarnings(warnings.toString(), format);
            return image;
        } catch (FeluccaException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            checkWarnings(warnings.toString(), format);
            if (e instanceof EOFException || e.getCause() instanceof EOFException) {
                throw format.truncated();
            }
            throw format.corrupt(
                    e instanceof IIOException ? String.valueOf(e.getMessage()) : "it cannot be decoded", e);
        } finally {
            reader.dispose();
        }
    }

    /** The pixel limit was checked against the header, so the reader must not find another size. */
    private static void checkSize(ImageReader reader, Header header) throws IOException {
        long tile = (long) reader.getTileWidth(0) * reader.getTileHeight(0);
        if (reader.getWidth(0) != header.width()
                || reader.getHeight(0) != header.height()
                || (reader.isImageTiled(0) && tile > Math.max(header.pixels(), LARGEST_USUAL_TILE))) {
            throw header.format().corrupt("the sizes that it gives do not agree");
        }
    }

    /** False for CMYK, which the JDK can unpack but, depending on its version, not turn into the right colours. */
    private static boolean hasOwnColours(ImageReader reader) throws IOException {
        var types = reader.getImageTypes(0);
        return types.hasNext() && types.next().getNumBands() < 4;
    }

    private static void checkWarnings(String warning, Format format) {
        if (!warning.isEmpty()) {
            throw TRUNCATION.matcher(warning).find() ? format.truncated() : format.corrupt(warning);
        }
    }
}
