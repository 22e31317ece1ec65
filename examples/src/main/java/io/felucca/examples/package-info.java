/** Short programs, each whole in one file: {@code java -cp "$(./felucca classpath)" FILE.java} runs one. */
@NullMarked
package io.felucca.examples;

import org.jspecify.annotations.NullMarked;
