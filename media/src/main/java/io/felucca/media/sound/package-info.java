/** Sound as samples: reading, writing, mixing and measuring them. */
@NullMarked
package io.felucca.media.sound;

import org.jspecify.annotations.NullMarked;
