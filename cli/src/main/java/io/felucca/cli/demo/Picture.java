package io.felucca.cli.demo;

import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.Polygon;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.util.function.Consumer;

/** A drawing made of plain shapes, which need neither a display nor a font. */
record Picture(String name, BufferedImage image) {
    private static final int SIDE = 160;

    static Picture boat() {
        return draw("boat", SIDE, new Color(0xBFE3FF), pen -> {
            polygon(pen, 0x2060B0, 0, 140, 160, 140, 160, 160, 0, 160);
            polygon(pen, 0x402010, 15, 115, 145, 115, 120, 140, 40, 140);
            polygon(pen, 0x905050, 110, 5, 110, 105, 25, 105);
        });
    }

    static Picture house() {
        return draw("house", SIDE, new Color(0xFFF0D0), pen -> {
            polygon(pen, 0x701010, 80, 10, 155, 75, 5, 75);
            polygon(pen, 0xC09050, 25, 75, 135, 75, 135, 155, 25, 155);
            polygon(pen, 0x301808, 65, 100, 95, 100, 95, 155, 65, 155);
        });
    }

    static Picture tree() {
        return draw("tree", SIDE, new Color(0xE0FFE0), pen -> {
            polygon(pen, 0x402808, 70, 90, 90, 90, 92, 160, 68, 160);
            pen.setColor(new Color(0x208030));
            pen.fillOval(20, 5, 120, 95);
        });
    }

    static Picture fish() {
        return draw("a fish, which is not stored", SIDE, new Color(0x104080), pen -> {
            polygon(pen, 0xFF9020, 105, 80, 150, 45, 150, 115);
            pen.fillOval(10, 50, 105, 60);
        });
    }

    Picture halved() {
        return draw(
                "the " + name + " at half the size",
                SIDE / 2,
                Color.WHITE,
                pen -> pen.drawImage(image, 0, 0, SIDE / 2, SIDE / 2, null));
    }

    Picture brightened() {
        return draw("the " + name + " in brighter light", SIDE, Color.WHITE, pen -> {
            pen.drawImage(image, 0, 0, null);
            pen.setColor(new Color(255, 255, 255, 40));
            pen.fillRect(0, 0, SIDE, SIDE);
        });
    }

    Picture cropped() {
        return draw(
                "the " + name + ", cropped",
                SIDE * 9 / 10,
                Color.WHITE,
                pen -> pen.drawImage(image, -SIDE / 20, -SIDE / 20, null));
    }

    private static Picture draw(String name, int side, Color background, Consumer<Graphics2D> shapes) {
        BufferedImage image = new BufferedImage(side, side, BufferedImage.TYPE_INT_RGB);
        Graphics2D pen = image.createGraphics();
        pen.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        pen.setRenderingHint(RenderingHints.KEY_INTERPOLATION, RenderingHints.VALUE_INTERPOLATION_BILINEAR);
        pen.setColor(background);
        pen.fillRect(0, 0, side, side);
        shapes.accept(pen);
        pen.dispose();
        return new Picture(name, image);
    }

    /** {@code corners} are x, y, x, y and so on. */
    private static void polygon(Graphics2D pen, int rgb, int... corners) {
        Polygon shape = new Polygon();
        for (int i = 0; i < corners.length; i += 2) {
            shape.addPoint(corners[i], corners[i + 1]);
        }
        pen.setColor(new Color(rgb));
        pen.fill(shape);
    }
}
