/** Runs a user's ONNX network as an embedder or a detector. */
@NullMarked
package io.felucca.media.model;

import org.jspecify.annotations.NullMarked;
