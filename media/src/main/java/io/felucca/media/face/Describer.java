package io.felucca.media.face;

/** Turns a face into a point, so that two pictures of one person are near each other. */
interface Describer {
    /** What {@code EXPLAIN} calls it. */
    String name();

    float[] describe(Scene scene, Face face);

    /** Falls from 1 towards 0 as the Euclidean distance of two points grows. Above 0.5, they are of one person. */
    double similarity(double distance);
}
