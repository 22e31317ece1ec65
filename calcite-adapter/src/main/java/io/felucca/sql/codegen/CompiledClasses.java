package io.felucca.sql.codegen;

import io.felucca.api.Batch;
import io.felucca.api.Column;
import io.felucca.api.FeluccaException;
import io.felucca.api.Op;
import io.felucca.api.SqlState;
import io.felucca.runtime.code.Bindings;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.codehaus.commons.compiler.CompileException;
import org.codehaus.commons.compiler.InternalCompilerException;
import org.codehaus.janino.ClassBodyEvaluator;

/** Compiles generated source, and keeps the classes that were used most recently. Safe for many threads. */
final class CompiledClasses {
    private static final int CAPACITY = 1000;

    private static final Map<Key, Constructor<?>> RECENT =
            Collections.synchronizedMap(new LinkedHashMap<>(16, 0.75f, true) {
                @Override
                protected boolean removeEldestEntry(Map.Entry<Key, Constructor<?>> eldest) {
                    return size() > CAPACITY;
                }
            });

    private record Key(Class<?> type, String source) {}

    private CompiledClasses() {}

    static Object instantiate(Class<?> type, String source, Object[] constants, Bindings bindings) {
        try {
            return compile(type, source).newInstance(constants, bindings);
        } catch (InvocationTargetException e) {
            throw e.getCause() instanceof FeluccaException failure ? failure : internal(e);
        } catch (ReflectiveOperationException e) {
            throw internal(e);
        }
    }

    /** Compiles outside the lock, so that one large query holds up no other; two threads may then do the same work. */
    static Constructor<?> compile(Class<?> type, String source) {
        Key key = new Key(type, source);
        Constructor<?> known = RECENT.get(key);
        if (known != null) {
            return known;
        }
        Constructor<?> made = cook(type, source);
        RECENT.put(key, made);
        return made;
    }

    private static Constructor<?> cook(Class<?> type, String source) {
        ClassBodyEvaluator compiler = new ClassBodyEvaluator();
        compiler.setParentClassLoader(CompiledClasses.class.getClassLoader());
        compiler.setClassName("Generated");
        if (type.isInterface()) {
            compiler.setImplementedInterfaces(new Class<?>[] {type});
        } else {
            compiler.setExtendedClass(type);
        }
        compiler.setDefaultImports(
                Batch.class.getName(), Bindings.class.getName(), Column.class.getName(), Op.class.getName());
        try {
            compiler.cook(source);
            return compiler.getClazz().getConstructor(Object[].class, Bindings.class);
        } catch (CompileException | InternalCompilerException | NoSuchMethodException | LinkageError e) {
            throw passesJvmLimit(e)
                    ? new FeluccaException(
                            SqlState.OVER_LIMIT, "the statement is too large to compile. Split it into smaller ones.")
                    : internal(e);
        }
    }

    private static boolean passesJvmLimit(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            String message = String.valueOf(cause.getMessage());
            if (message.contains("grows beyond 64 KB") || message.contains("grown past JVM limit")) {
                return true;
            }
        }
        return false;
    }

    private static FeluccaException internal(Throwable cause) {
        return new FeluccaException(SqlState.INTERNAL, "Felucca generated faulty code for this statement", cause);
    }
}
