/** Fetches the learned face models, and keeps them in a folder of the user's. */
@NullMarked
package io.felucca.media.install;

import org.jspecify.annotations.NullMarked;
