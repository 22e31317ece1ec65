package io.felucca.runtime.operator;

import io.felucca.runtime.code.Bindings;
import java.io.Serializable;

/** An operator as a plan holds it: plain data. */
public interface OperatorSpec extends Serializable {
    Operator create(Bindings bindings);
}
