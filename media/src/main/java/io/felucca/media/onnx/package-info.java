/** Writes networks in the ONNX format. */
@NullMarked
package io.felucca.media.onnx;

import org.jspecify.annotations.NullMarked;
