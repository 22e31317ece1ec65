package io.felucca.sql.catalog;

import io.felucca.sql.parse.Fragment;
import java.util.List;

/**
 * The query that a name stands for.
 *
 * @param columns the names that replace its labels; empty to keep those
 */
public record View(Fragment query, List<String> columns) {}
