package io.felucca.session;

import io.felucca.api.Encoded;

/** A type from {@code CREATE TYPE}, whose values an application sends and reads as objects of its own class. */
public interface DeclaredType {
    /** The upper-case SQL name. */
    String name();

    Class<?> javaClass();

    /** A new object. */
    Object decode(Encoded value);

    /** The value for an object of the class, or for text that the class can parse. */
    Encoded encode(Object value);
}
