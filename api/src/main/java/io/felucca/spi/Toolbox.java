package io.felucca.spi;

/** Which of its two methods a function uses, if it has two. Their scores are calibrated, so one threshold serves both. */
public enum Toolbox {
    ACCURATE,
    FAST
}
