package io.felucca.runtime.operator;

/**
 * The spec of an operator that one instance can run for several queries, whose rounds are cut differently and whose steps
 * have different numbers.
 *
 * <p>Its output depends only on its inputs' changes and on the clock. It emits in the steps of those changes, or at
 * {@link Round#stepAt} a time that is due, and never because the input has ended. It reads nothing of a round's other
 * rows, nor of its reports.
 */
public interface Shareable extends OperatorSpec {}
