package io.felucca.cli.demo;

import java.awt.Color;
import java.awt.image.BufferedImage;
import java.util.List;
import java.util.Locale;

/** Pictures as characters, so that any terminal can show what is stored. */
final class Sketch {
    private static final int COLUMNS = 18;
    private static final int ROWS = 8;
    private static final String DARK_TO_LIGHT = "@#*+:. ";
    private static final String GAP = "    ";

    private Sketch() {}

    static String sideBySide(List<Picture> pictures) {
        StringBuilder text = new StringBuilder();
        for (int row = 0; row <= ROWS; row++) {
            StringBuilder line = new StringBuilder();
            for (Picture picture : pictures) {
                String part = row < ROWS ? shades(picture.image(), row) : " ".repeat(COLUMNS / 3) + picture.name();
                line.append(GAP).append(String.format(Locale.ROOT, "%-" + COLUMNS + "s", part));
            }
            text.append(line.toString().stripTrailing()).append('\n');
        }
        return text.toString();
    }

    private static String shades(BufferedImage image, int row) {
        StringBuilder shades = new StringBuilder();
        for (int column = 0; column < COLUMNS; column++) {
            Color middle = new Color(image.getRGB(
                    (2 * column + 1) * image.getWidth() / (2 * COLUMNS),
                    (2 * row + 1) * image.getHeight() / (2 * ROWS)));
            int light = (middle.getRed() + middle.getGreen() + middle.getBlue()) / 3;
            shades.append(DARK_TO_LIGHT.charAt(light * DARK_TO_LIGHT.length() / 256));
        }
        return shades.toString();
    }
}
