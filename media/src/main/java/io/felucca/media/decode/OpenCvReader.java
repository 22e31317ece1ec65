package io.felucca.media.decode;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.media.opencv.Mats;
import java.awt.image.BufferedImage;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.opencv.core.CvException;
import org.opencv.core.Mat;
import org.opencv.core.Size;
import org.opencv.imgcodecs.Imgcodecs;
import org.opencv.imgproc.Imgproc;

/** Decodes what the JDK cannot. Whatever would make OpenCV print a complaint is ruled out before it is called. */
final class OpenCvReader {
    /** OpenCV reads this much as a WebP's header, although a whole file can be shorter. */
    private static final int WEBP_HEADER_BYTES = 32;

    private static final int WEBP_ANIMATION_FLAG = 2;

    private OpenCvReader() {}

    static BufferedImage webp(byte[] bytes, Header header, Sampling sampling) {
        ByteBuffer data = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        if (Integer.compareUnsigned(data.getInt(4), bytes.length - 8) > 0) {
            throw Format.WEBP.truncated();
        }
        if (Header.text(data, 12).equals("VP8X") && (data.get(20) & WEBP_ANIMATION_FLAG) != 0) {
            throw new FeluccaException(
                    SqlState.BAD_DATA, "an animated WebP is not supported as an IMAGE. Save one frame of it.");
        }
        byte[] padded = bytes.length < WEBP_HEADER_BYTES ? Arrays.copyOf(bytes, WEBP_HEADER_BYTES) : bytes;
        return read(padded, header, sampling, Imgcodecs.IMREAD_UNCHANGED);
    }

    /** An image that is known to be whole. */
    static BufferedImage sound(byte[] bytes, Header header, Sampling sampling) {
        return read(bytes, header, sampling, Imgcodecs.IMREAD_COLOR | Imgcodecs.IMREAD_IGNORE_ORIENTATION);
    }

    private static BufferedImage read(byte[] bytes, Header header, Sampling sampling, int flags) {
        try (Mats mats = new Mats()) {
            Mat decoded = mats.keep(Imgcodecs.imdecode(mats.of(1, bytes.length, 1, bytes), flags));
            if (decoded.empty()) {
                throw header.format().corrupt("it cannot be decoded");
            }
            boolean alpha = decoded.channels() == 4;
            int width = sampling.width(header);
            int height = sampling.height(header);
            Mat kept = mats.empty();
            Imgproc.resize(decoded, kept, new Size(width, height), 0, 0, Imgproc.INTER_AREA);
            Imgproc.cvtColor(kept, kept, alpha ? Imgproc.COLOR_BGRA2RGBA : Imgproc.COLOR_BGR2RGB);
            BufferedImage image = new BufferedImage(
                    width, height, alpha ? BufferedImage.TYPE_4BYTE_ABGR : BufferedImage.TYPE_3BYTE_BGR);
            image.getRaster().setDataElements(0, 0, width, height, Mats.bytes(kept));
            return image;
        } catch (CvException e) {
            throw header.format().corrupt("it cannot be decoded", e);
        }
    }
}
