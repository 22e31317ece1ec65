package io.felucca.sql.finite;

import io.felucca.api.Batch;
import io.felucca.api.Field;
import io.felucca.api.Type;
import io.felucca.planner.rel.PatternMatch;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.pattern.Recognition;
import io.felucca.runtime.pattern.TableMatches;
import io.felucca.runtime.scan.Batches;
import io.felucca.sql.codegen.GeneratedCode;
import io.felucca.sql.pattern.PatternText;
import io.felucca.sql.pattern.Recognitions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** {@code MATCH_RECOGNIZE}. It reads all its input, and then yields the matches of one partition at a time. */
record PatternOperator(Operator input, Recognition recognition, PatternText text, List<GeneratedCode<?>> code)
        implements Operator {
    static Operator of(PatternMatch match, Operator input, Level level) {
        List<GeneratedCode<?>> code = new ArrayList<>();
        Recognition recognition = new Recognitions(match, expression -> level.adopt(expression, match), generated -> {
                    code.add(generated);
                    return generated.compiled();
                })
                .recognition();
        return new PatternOperator(input, recognition, new PatternText(match.spec(), input.names()), code);
    }

    @Override
    public List<Field> fields() {
        List<String> names = text.columns();
        List<Type> types = recognition.output();
        return IntStream.range(0, names.size())
                .mapToObj(i -> new Field(names.get(i), types.get(i), true))
                .toList();
    }

    @Override
    public Description describe() {
        return new Description(text.line(), List.of(input), code);
    }

    @Override
    public Batches open(Frame frame) {
        return Reading.deferred(frame, memory -> {
            Bindings bindings = frame.bindings();
            TableMatches matches = new TableMatches(recognition, bindings, memory::take, frame::checkCancelled);
            frame.read(input, matches::add);
            return new Reading(frame) {
                @Override
                @Nullable
                Batch produce() {
                    return matches.next();
                }
            };
        });
    }
}
