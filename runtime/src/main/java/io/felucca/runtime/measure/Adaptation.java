package io.felucca.runtime.measure;

/**
 * The order in which an operator now does its work, and how much work that has been.
 *
 * @param order in words
 * @param reorders how often the order has changed
 * @param probes for a filter, the tests of one term on one row; for a join, the keys looked up and the rows visited
 */
public record Adaptation(String order, long reorders, long probes) {}
