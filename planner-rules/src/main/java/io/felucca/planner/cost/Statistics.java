package io.felucca.planner.cost;

import io.felucca.session.Relation;
import java.util.OptionalDouble;

/** What a database has measured of its streams and tables. */
public interface Statistics {
    /** A stream's recent rows for each second of its own time, if it has had enough to tell. */
    OptionalDouble rate(Relation stream);

    /** About how many rows a table or a stream's history has, if that is cheap to tell. */
    OptionalDouble size(Relation table);
}
