package io.felucca.media.face;

/** The second stage of finding faces: a close look at one place. */
interface Examiner {
    /** The candidate in its exact place, with a score that is above 0.5 if it is a face. */
    Face examine(Scene scene, Face candidate);
}
