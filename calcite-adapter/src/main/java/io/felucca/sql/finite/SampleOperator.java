package io.felucca.sql.finite;

import io.felucca.api.Field;
import io.felucca.runtime.calc.Coin;
import io.felucca.runtime.scan.Batches;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** TABLESAMPLE. With a seed, it keeps the rows at the same places in its input each time. */
record SampleOperator(
        Operator input, double share, @Nullable Long seed, String text) implements Operator {
    @Override
    public List<Field> fields() {
        return input.fields();
    }

    @Override
    public Description describe() {
        return new Description(text, input);
    }

    @Override
    public Batches open(Frame frame) {
        Coin coin = Coin.of(share, seed);
        long[] tosses = {0};
        return Reading.map(frame, input, memory -> batch -> Rows.where(batch, row -> coin.wins(tosses[0]++)));
    }
}
