package io.felucca.session;

/**
 * A function that a plug-in or a user has added, as metadata shows it.
 *
 * @param signature its name, parameters and result, which tell it from its overloads
 */
public record DeclaredFunction(String name, boolean givesRows, String signature) {}
