package io.felucca.session;

import io.felucca.api.SqlState;

/** Something a user should know that did not fail the statement. */
public record Warning(SqlState state, String message) {}
