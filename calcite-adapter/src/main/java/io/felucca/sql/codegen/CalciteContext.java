package io.felucca.sql.codegen;

import io.felucca.sql.types.Types;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.TimeZone;
import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.linq4j.QueryProvider;
import org.apache.calcite.rel.type.TimeFrames;
import org.apache.calcite.schema.SchemaPlus;
import org.jspecify.annotations.Nullable;

/** What Calcite's functions may ask about their surroundings. The answers are the same on every JVM. */
public enum CalciteContext implements DataContext {
    INSTANCE;

    @Override
    public @Nullable SchemaPlus getRootSchema() {
        return null;
    }

    @Override
    public JavaTypeFactory getTypeFactory() {
        return Types.factory();
    }

    @Override
    public QueryProvider getQueryProvider() {
        throw new UnsupportedOperationException("a scalar function cannot run a query");
    }

    @Override
    public @Nullable Object get(String name) {
        if (name.equals(DataContext.Variable.TIME_ZONE.camelName)) {
            return TimeZone.getTimeZone(ZoneOffset.UTC);
        } else if (name.equals(DataContext.Variable.LOCALE.camelName)) {
            return Locale.US;
        }
        return name.equals(DataContext.Variable.TIME_FRAME_SET.camelName) ? TimeFrames.CORE : null;
    }
}
