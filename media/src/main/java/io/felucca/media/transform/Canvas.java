package io.felucca.media.transform;

import io.felucca.media.decode.Pixels;
import java.awt.Rectangle;

/** A picture that others are drawn over. */
final class Canvas {
    private final int width;
    private final int height;
    private final int channels;
    private final byte[] samples;

    /** An opaque black one. */
    Canvas(int width, int height) {
        this.width = width;
        this.height = height;
        this.channels = 3;
        this.samples = new byte[width * height * channels];
    }

    Canvas(Pixels background) {
        this.width = background.width();
        this.height = background.height();
        this.channels = background.channels();
        this.samples = background.samples().clone();
    }

    /** Draws a picture with its top left corner here, leaving out what falls outside. */
    Canvas draw(Pixels picture, int x, int y) {
        Rectangle part =
                new Rectangle(x, y, picture.width(), picture.height()).intersection(new Rectangle(width, height));
        for (int row = 0; !part.isEmpty() && row < part.height; row++) {
            int from = ((part.y - y + row) * picture.width() + part.x - x) * picture.channels();
            int to = ((part.y + row) * width + part.x) * channels;
            if (channels == 3 && picture.channels() == 3) {
                System.arraycopy(picture.samples(), from, samples, to, part.width * 3);
            } else {
                for (int i = 0; i < part.width; i++) {
                    blend(picture, from + i * picture.channels(), to + i * channels);
                }
            }
        }
        return this;
    }

    /** Porter and Duff's "over". */
    private void blend(Pixels picture, int from, int to) {
        byte[] source = picture.samples();
        int alpha = picture.channels() == 4 ? source[from + 3] & 0xFF : 255;
        if (alpha == 0) {
            return;
        }
        int top = alpha * 255;
        int bottom = (channels == 4 ? samples[to + 3] & 0xFF : 255) * (255 - alpha);
        int both = top + bottom;
        for (int i = 0; i < 3; i++) {
            samples[to + i] =
                    (byte) (((source[from + i] & 0xFF) * top + (samples[to + i] & 0xFF) * bottom + both / 2) / both);
        }
        if (channels == 4) {
            samples[to + 3] = (byte) ((both + 127) / 255);
        }
    }

    /** The picture. Nothing may be drawn after this. */
    Pixels finish() {
        return channels == 3 ? Pixels.ofBgr(width, height, samples) : Pixels.ofBgra(width, height, samples);
    }
}
