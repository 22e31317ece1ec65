package io.felucca.media.face;

import io.felucca.media.detect.Box;

/**
 * Where a face is, as a square that may be tilted. Upright in it, the eyes are 31% of the way down and 35% of its side
 * apart, and the mouth is 69% of the way down: the framing that dlib's network was trained on.
 *
 * @param x the centre, in pixels
 * @param tilt clockwise, in radians
 * @param score how sure the detector is, from 0 to 1
 */
record Face(double x, double y, double side, double tilt, double score) {
    private static final double HEAD_WIDTH = 1;
    private static final double HEAD_HEIGHT = 1.2;
    private static final double HEAD_ABOVE_CENTRE = 0.13;

    /** The face of an upright head that fills this box. */
    static Face ofHead(Box head) {
        double side = Math.sqrt(head.area() / (HEAD_WIDTH * HEAD_HEIGHT));
        return new Face(head.centreX(), head.centreY() + HEAD_ABOVE_CENTRE * side, side, 0, head.score());
    }

    /** The box from the hair to the chin, and from ear to ear. */
    Box head() {
        Face centre = moved(0, -HEAD_ABOVE_CENTRE);
        return Box.around(centre.x, centre.y, HEAD_WIDTH * side, HEAD_HEIGHT * side, score);
    }

    /** Moved along its own axes, by fractions of its side. */
    Face moved(double right, double down) {
        double cos = Math.cos(tilt) * side;
        double sin = Math.sin(tilt) * side;
        return new Face(x + right * cos - down * sin, y + right * sin + down * cos, side, tilt, score);
    }

    Face grown(double factor) {
        return new Face(x, y, side * factor, tilt, score);
    }

    Face turned(double angle) {
        return new Face(x, y, side, tilt + angle, score);
    }

    Face withScore(double other) {
        return new Face(x, y, side, tilt, other);
    }

    /** A face that was found in a patch of this square, in the picture's pixels. Its own are fractions of the patch. */
    Face locate(Face inPatch) {
        Face centre = moved(inPatch.x - 0.5, inPatch.y - 0.5);
        return new Face(centre.x, centre.y, side * inPatch.side, tilt + inPatch.tilt, inPatch.score);
    }

    /** Whether the two have nearly the same place and size. */
    boolean isNear(Face other) {
        double smaller = Math.min(side, other.side);
        return Math.hypot(x - other.x, y - other.y) < 0.25 * smaller && Math.max(side, other.side) < 1.5 * smaller;
    }

    /** Whether the two overlap too much to be different people. */
    boolean collides(Face other) {
        Box head = head();
        Box otherHead = other.head();
        return head.intersection(otherHead) > 0.55 * Math.min(head.area(), otherHead.area());
    }
}
