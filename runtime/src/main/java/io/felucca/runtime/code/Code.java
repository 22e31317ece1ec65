package io.felucca.runtime.code;

import java.io.Serializable;

/** Generated code as a plan holds it: plain data, from which each running operator makes its own instance. */
public interface Code<T> extends Serializable {
    T instantiate(Bindings bindings);
}
