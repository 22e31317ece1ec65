package io.felucca.spi;

import java.nio.file.Path;

/** The settings under which a plug-in works for one statement. */
public interface Environment {
    /**
     * A file or folder that SQL named.
     *
     * @throws io.felucca.api.FeluccaException if it is outside {@code allowed_paths}
     */
    Path resolve(String path);

    /** {@code max_value_size}: the most bytes in one value. */
    long maxValueBytes();

    /** {@code max_image_pixels}: the most pixels in one image. */
    long maxImagePixels();

    /** {@code toolbox}: the method for a function that has two. */
    default Toolbox toolbox() {
        return Toolbox.ACCURATE;
    }
}
