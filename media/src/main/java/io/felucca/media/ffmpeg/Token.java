package io.felucca.media.ffmpeg;

import org.bytedeco.javacpp.Pointer;

/** A positive number in the place of a pointer that FFmpeg only hands back. */
final class Token extends Pointer {
    Token(long number) {
        address = number;
    }
}
