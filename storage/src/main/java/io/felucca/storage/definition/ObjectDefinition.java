package io.felucca.storage.definition;

import java.util.List;

/**
 * A stream, a view or anything else that the store keeps for the engine without knowing what it is.
 *
 * @param text the definition as the engine spelt it
 * @param uses what must exist for as long as this does
 */
public record ObjectDefinition(ObjectName name, String text, List<ObjectName> uses) {}
