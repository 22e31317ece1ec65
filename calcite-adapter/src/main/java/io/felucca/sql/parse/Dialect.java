package io.felucca.sql.parse;

import java.util.Locale;
import java.util.Set;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.validate.SqlAbstractConformance;
import org.apache.calcite.sql.validate.SqlConformance;

/** What Felucca accepts beyond standard SQL, for the grammar and the validator alike. */
public final class Dialect extends SqlAbstractConformance {
    public static final SqlConformance CONFORMANCE = new Dialect();

    private static final Set<String> CLOCK_WORDS =
            Keywords.words("CURRENT_TIMESTAMP LOCALTIMESTAMP CURRENT_DATE CURRENT_TIME LOCALTIME");

    private Dialect() {}

    /** Whether what looks like a name is CURRENT_TIMESTAMP or one of its kin. */
    public static boolean readsClock(SqlIdentifier name) {
        return name.isSimple()
                && !name.isComponentQuoted(0)
                && CLOCK_WORDS.contains(name.getSimple().toUpperCase(Locale.ROOT));
    }

    @Override
    public boolean isBangEqualAllowed() {
        return true;
    }

    @Override
    public boolean isPercentRemainderAllowed() {
        return true;
    }

    @Override
    public boolean isMinusAllowed() {
        return true;
    }

    @Override
    public boolean isGroupByAlias() {
        return true;
    }

    @Override
    public boolean isGroupByOrdinal() {
        return true;
    }

    @Override
    public boolean isHavingAlias() {
        return true;
    }

    @Override
    public boolean isLimitStartCountAllowed() {
        return true;
    }

    @Override
    public boolean isOffsetLimitAllowed() {
        return true;
    }

    @Override
    public boolean allowExplicitRowValueConstructor() {
        return true;
    }

    @Override
    public boolean allowExtendedTrim() {
        return true;
    }
}
