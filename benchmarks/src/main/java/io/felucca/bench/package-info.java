/** Felucca measured through JDBC beside tuned Esper and a hand-written loop, with every run's results checked. */
@NullMarked
package io.felucca.bench;

import org.jspecify.annotations.NullMarked;
