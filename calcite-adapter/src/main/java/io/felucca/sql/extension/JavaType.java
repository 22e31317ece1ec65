package io.felucca.sql.extension;

import io.felucca.api.Bytes;
import io.felucca.api.Encoded;
import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.api.Type;
import io.felucca.session.DeclaredType;
import io.felucca.spi.AbstractType;
import io.felucca.spi.Environment;
import io.felucca.spi.Routine;
import io.felucca.spi.ScalarFunction;
import io.felucca.sql.extension.JavaRoutine.Heading;
import io.felucca.value.Texts;
import java.io.Serializable;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What {@code CREATE TYPE} declares: a class whose objects are stored as bytes, and the functions that come with it. For a
 * record {@code Point(double lat, double lon)} with a method {@code distance(Point)}, declared as POINT, those are
 * {@code POINT(lat, lon)}, {@code POINT_LAT(p)}, {@code POINT_LON(p)}, {@code DISTANCE(p, q)} and a cast to text.
 */
public final class JavaType implements AbstractType, DeclaredType, JavaRoutine.Origin {
    private static final long serialVersionUID = 1;

    private final Declaration declaration;
    private final transient UserClass owner;
    private final transient @Nullable JavaCall parser;
    private final transient ValueFormat format;

    /** Functions share one object for each value, so a table's row is not decoded again for each row that it joins. */
    private final transient Encoded.Derivation<Object> shared = this::decode;

    private record Declaration(String name, String className, List<JavaType> earlier) implements Serializable {
        private Object readResolve() {
            return load(name, className, earlier);
        }
    }

    private JavaType(Declaration declaration, UserClass owner) {
        this.declaration = declaration;
        this.owner = owner;
        parser = owner.methods("parse", "valueOf", "fromString").stream()
                .filter(method -> UserClass.isStatic(method) && method.getReturnType() == owner.type())
                .filter(method ->
                        method.getParameterCount() == 1 && method.getParameterTypes()[0].isAssignableFrom(String.class))
                .<Executable>map(method -> method)
                .findFirst()
                .or(() -> owner.constructor(String.class))
                .map(JavaCall::new)
                .orElse(null);
        format = ValueFormat.of(owner, parser, new Mappings(declaration.earlier()));
    }

    /** Loads a type, whose components may be of the {@code earlier} ones. */
    public static JavaType load(String name, String className, List<JavaType> earlier) {
        Declaration declaration = new Declaration(name.toUpperCase(Locale.ROOT), className, List.copyOf(earlier));
        return UserClass.examine(className, owner -> new JavaType(declaration, owner));
    }

    @Override
    public String name() {
        return declaration.name();
    }

    @Override
    public Class<?> javaClass() {
        return owner.type();
    }

    @Override
    public void check(Encoded value, Environment environment) {
        if (!encode(decode(value)).equals(value)) {
            throw new FeluccaException(
                    SqlState.BAD_DATA, "this " + name() + " would not be read back as it was written, by " + owner);
        }
    }

    @Override
    public Object decode(Encoded value) {
        Object object = format.read(value.bytes().array());
        if (object == null) {
            throw new FeluccaException(
                    SqlState.BAD_DATA, "the bytes are not those of a " + name() + ", as " + owner + " is now");
        }
        return object;
    }

    @Override
    public Encoded encode(Object value) {
        Object object = value instanceof String && parser != null ? parser.call(value) : value;
        if (object == null || !javaClass().isInstance(object)) {
            throw new FeluccaException(SqlState.BAD_CAST, "cannot convert " + Texts.quote(value) + " to " + name());
        }
        return new Encoded(Bytes.wrap(format.write(object)));
    }

    Mapping mapping() {
        return new Mapping(Type.named(name()), false, value -> ((Encoded) value).get(shared), this::encode);
    }

    @Override
    public List<Routine> routines() {
        Mappings known = new Mappings(
                Stream.concat(declaration.earlier().stream(), Stream.of(this)).toList());
        List<Routine> routines = new ArrayList<>();
        addConstructors(known, routines);
        addTextForms(known.find(String.class).orElseThrow(), routines);
        for (RecordComponent component :
                Objects.requireNonNullElse(javaClass().getRecordComponents(), new RecordComponent[0])) {
            JavaCall accessor = new JavaCall(component.getAccessor());
            known.find(component.getGenericType())
                    .ifPresent(part -> routines.add(new JavaScalar(
                            heading(name() + "_" + component.getName().toUpperCase(Locale.ROOT), true),
                            Parameters.of(mapping()),
                            part,
                            arguments -> accessor.callOn(arguments[0]))));
        }
        distance(known).ifPresent(routines::add);
        return routines;
    }

    private Heading heading(String function, boolean strict) {
        return new Heading(this, function, true, strict);
    }

    private void addConstructors(Mappings known, List<Routine> routines) {
        Arrays.stream(javaClass().getConstructors())
                .filter(constructor -> Arrays.stream(constructor.getGenericParameterTypes())
                        .allMatch(type -> known.find(type).isPresent()))
                .sorted(Comparator.comparing(Constructor::toString))
                .forEach(constructor -> routines.add(new JavaScalar(
                        heading(name(), false),
                        Parameters.of(constructor, 0, known),
                        mapping(),
                        new JavaCall(constructor)::call)));
    }

    private void addTextForms(Mapping text, List<Routine> routines) {
        routines.add(new JavaScalar(
                heading(ScalarFunction.CAST, true),
                Parameters.of(mapping()),
                text,
                arguments -> String.valueOf(arguments[0])));
        if (parser != null) {
            routines.add(
                    new JavaScalar(heading(ScalarFunction.CAST, true), Parameters.of(text), mapping(), parser::call));
        }
    }

    private Optional<Routine> distance(Mappings known) {
        Class<?> own = javaClass();
        return owner.method(List.of(own), "distance", "distanceTo")
                .filter(method -> !UserClass.isStatic(method))
                .or(() -> owner.method(List.of(own, own), "distance").filter(UserClass::isStatic))
                .map(method -> {
                    JavaCall call = new JavaCall(method);
                    return new JavaScalar(
                            heading("DISTANCE", true),
                            Parameters.of(mapping(), mapping()),
                            known.require(method.getGenericReturnType(), method),
                            UserClass.isStatic(method) ? call::call : both -> call.callOn(both[0], both[1]));
                });
    }

    private Object writeReplace() {
        return declaration;
    }
}
