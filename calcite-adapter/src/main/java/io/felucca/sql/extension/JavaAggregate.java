package io.felucca.sql.extension;

import io.felucca.api.FeluccaException;
import io.felucca.api.Type;
import io.felucca.spi.AggregateFunction;
import io.felucca.spi.Routine;
import io.felucca.sql.extension.JavaRoutine.Heading;
import java.io.Serializable;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate written in one of two ways. With {@code init}, the state is a value that the other methods take first,
 * and that {@code add} either changes or returns anew. Without, the state is a new object of the class itself.
 *
 * <pre>
 * S init()   S add(S, x)   S retract(S, x)   R result(S)
 *            void add(x)   void retract(x)   R result()
 * </pre>
 */
final class JavaAggregate extends JavaRoutine implements AggregateFunction {
    private static final long serialVersionUID = 1;

    private static final String[] INIT = {"init", "createAccumulator"};
    private static final String[] ADD = {"add", "accumulate"};
    private static final String[] RESULT = {"result", "getValue", "getResult"};

    /**
     * The methods of one overload.
     *
     * @param passesState whether the state is their first argument, rather than the object on which they are called
     */
    private record Steps(
            JavaCall start, JavaCall add, @Nullable JavaCall retract, JavaCall result, boolean passesState) {}

    private final transient Steps steps;
    private final transient Mapping output;

    private JavaAggregate(Heading heading, Steps steps, Mappings known) {
        super(heading, Parameters.of(steps.add().code(), steps.passesState() ? 1 : 0, known));
        this.steps = steps;
        Method result = (Method) steps.result().code();
        output = known.require(result.getGenericReturnType(), result);
    }

    static boolean isOne(UserClass owner) {
        return !owner.methods(ADD).isEmpty() && !owner.methods(RESULT).isEmpty();
    }

    /** An overload for each {@code add}. */
    static List<Routine> overloads(Heading heading, UserClass owner, Mappings known) {
        Method init = owner.method(List.of(), INIT).orElse(null);
        boolean passesState = init != null && init.getReturnType() != void.class;
        List<Class<?>> state = init != null && passesState ? List.of(init.getReturnType()) : List.of();
        Method result = owner.method(state, RESULT)
                .orElseThrow(() -> UserClass.invalid(
                        passesState
                                ? "the result method of " + owner + " must take what init returns, and nothing else"
                                : "the result method of " + owner
                                        + " must take nothing, unless an init method makes the state"));
        List<Method> adds = owner.methods(ADD).stream()
                .filter(add -> passesState ? takesFirst(add, state.get(0)) : !UserClass.isStatic(add))
                .toList();
        if (adds.isEmpty()) {
            throw UserClass.invalid("the add method of " + owner
                    + (passesState ? " must take what init returns, and then the values" : " must not be static"));
        }
        Function<Method, JavaCall> calls = passesState
                ? JavaCall.onOneObject(
                        owner,
                        owner.methods(Stream.of(INIT, ADD, RESULT, new String[] {"retract"})
                                .flatMap(Stream::of)
                                .toArray(String[]::new)))
                : JavaCall::new;
        JavaCall start = init != null && passesState ? calls.apply(init) : new JavaCall(owner.plainConstructor());
        List<Routine> overloads = new ArrayList<>();
        for (Method add : adds) {
            JavaCall retract = owner.method(List.of(add.getParameterTypes()), "retract")
                    .map(calls)
                    .orElse(null);
            overloads.add(new JavaAggregate(
                    heading, new Steps(start, calls.apply(add), retract, calls.apply(result), passesState), known));
        }
        return overloads;
    }

    private static boolean takesFirst(Method add, Class<?> state) {
        return add.getParameterCount() > 0 && add.getParameterTypes()[0] == state;
    }

    @Override
    public Type result() {
        return output.type();
    }

    @Override
    public boolean retracts() {
        return steps.retract() != null;
    }

    @Override
    public State start() {
        try {
            return new Group(this, steps.start().call());
        } catch (FeluccaException e) {
            throw e.at(name());
        }
    }

    /** One group's state. It is serialisable if the user's is. */
    private static final class Group implements State, Serializable {
        private static final long serialVersionUID = 1;

        private final JavaAggregate function;

        @SuppressWarnings("serial") // Only the user's class can say.
        private @Nullable Object state;

        Group(JavaAggregate function, @Nullable Object state) {
            this.function = function;
            this.state = state;
        }

        @Override
        public void add(Object[] arguments) {
            change(function.steps.add(), arguments);
        }

        @Override
        public void retract(Object[] arguments) {
            change(Objects.requireNonNull(function.steps.retract()), arguments);
        }

        private void change(JavaCall step, Object[] arguments) {
            try {
                if (!function.steps.passesState()) {
                    step.callOn(state, function.inputs.toJava(arguments, 0));
                    return;
                }
                @Nullable Object[] values = function.inputs.toJava(arguments, 1);
                values[0] = state;
                Object next = step.call(values);
                Method method = (Method) step.code();
                if (method.getParameterTypes()[0].isAssignableFrom(method.getReturnType())) {
                    state = next;
                }
            } catch (FeluccaException e) {
                throw function.during(arguments, e);
            }
        }

        @Override
        public @Nullable Object result() {
            JavaCall result = function.steps.result();
            try {
                return function.output.toSql(function.steps.passesState() ? result.call(state) : result.callOn(state));
            } catch (FeluccaException e) {
                throw e.at(function.name());
            }
        }

        @Override
        public long bytes() {
            return Sizes.of(state);
        }
    }
}
