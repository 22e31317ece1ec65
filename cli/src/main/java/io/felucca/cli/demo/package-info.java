/** A short guided tour, on input that it generates. */
@NullMarked
package io.felucca.cli.demo;

import org.jspecify.annotations.NullMarked;
