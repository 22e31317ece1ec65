package io.felucca.sql.codegen;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.value.Texts;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Words the failure of a function that Felucca did not write. */
final class CallFailures {
    private CallFailures() {}

    static FeluccaException of(String function, @Nullable Object[] arguments, Throwable failure) {
        StringJoiner call = new StringJoiner(", ", function + "(", ")");
        for (Object argument : arguments) {
            call.add(Texts.quote(argument));
        }
        return of(call.toString(), failure);
    }

    static FeluccaException of(String call, Throwable failure) {
        if (failure instanceof FeluccaException worded) {
            return worded;
        }
        String message = failure.getMessage();
        boolean readable = message != null
                && !message.isBlank()
                && !message.contains("java.")
                && !(failure instanceof NullPointerException);
        String cause = readable
                ? Objects.requireNonNull(message).lines().findFirst().orElseThrow()
                : "it cannot be computed for these arguments";
        return new FeluccaException(SqlState.BAD_DATA, call + " failed: " + cause, failure);
    }
}
