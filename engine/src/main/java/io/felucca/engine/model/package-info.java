/** The models that users add from files. What is in those files is for a plug-in to understand. */
@NullMarked
package io.felucca.engine.model;

import org.jspecify.annotations.NullMarked;
