package io.felucca.media.similarity;

/** The mean brightness and colour of each part of a picture. */
final class Tint {
    static final int SIDE = 3;

    /** The gap in chroma, of 255, at which colours count as half different. */
    private static final double CHROMA_GAP = 40;

    private static final double BRIGHTNESS_GAP = 60;

    /** The most that colour takes from pictures with detail. It is small, so that a grey copy stays a copy. */
    private static final double CHROMA_WEIGHT = 0.3;

    private static final double BRIGHTNESS_WEIGHT = 0.003;

    /** Y, Cr and Cb of each cell. */
    private final byte[] cells;

    Tint(byte[] cells) {
        this.cells = cells;
    }

    /**
     * From 0 to 1.
     *
     * @param plainness 1 if the pictures have no detail, so that colour is all there is to tell them apart
     */
    double difference(Tint other, double plainness) {
        int brightness = 0;
        int chroma = 0;
        for (int i = 0; i < cells.length; i += 3) {
            brightness += squaredGap(other, i);
            chroma += squaredGap(other, i + 1) + squaredGap(other, i + 2);
        }
        return 1
                - (1 - loss(brightness, BRIGHTNESS_GAP, BRIGHTNESS_WEIGHT, plainness))
                        * (1 - loss(chroma, CHROMA_GAP, CHROMA_WEIGHT, plainness));
    }

    /** How far each cell is from middle grey, as a vector about 1 long for strong colours. */
    float[] colours() {
        float[] colours = new float[cells.length];
        for (int i = 0; i < colours.length; i++) {
            colours[i] = ((cells[i] & 0xFF) - 128f) / (SIDE * (i % 3 == 0 ? 256 : 96));
        }
        return colours;
    }

    private int squaredGap(Tint other, int at) {
        int gap = (cells[at] & 0xFF) - (other.cells[at] & 0xFF);
        return gap * gap;
    }

    private static double loss(int squaredGaps, double halfway, double weight, double plainness) {
        return (weight + (1 - weight) * plainness) * squaredGaps / (squaredGaps + halfway * halfway * SIDE * SIDE);
    }
}
