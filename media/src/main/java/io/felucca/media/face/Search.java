package io.felucca.media.face;

import java.util.List;

/** The first stage of finding faces. It looks everywhere, misses few, and is often wrong. */
interface Search {
    /** Places to examine. Their scores only rank them. */
    List<Face> candidates(Scene scene);
}
