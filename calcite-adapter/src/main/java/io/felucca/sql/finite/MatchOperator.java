package io.felucca.sql.finite;

import io.felucca.api.Field;
import java.util.ArrayList;
import java.util.List;

/** INTERSECT ALL or EXCEPT ALL: each row on the right matches at most one equal row on the left. */
record MatchOperator(Operator left, Operator right, boolean keepsMatched) implements Operator {
    @Override
    public List<Field> fields() {
        return left.fields();
    }

    @Override
    public Description describe() {
        return new Description(keepsMatched ? "Intersect" : "Except", left, right);
    }

    @Override
    public Batches open(Frame frame) {
        return Reading.deferred(frame, memory -> {
            KeyTable keys = new KeyTable(types(), memory);
            List<long[]> unused = new ArrayList<>();
            frame.read(right, batch -> {
                for (int row = 0; row < batch.size(); row++) {
                    int key = keys.add(batch, row);
                    if (key == unused.size()) {
                        memory.take(32);
                        unused.add(new long[1]);
                    }
                    unused.get(key)[0]++;
                }
            });
            return Reading.map(
                    frame,
                    left,
                    none -> batch -> Rows.where(batch, row -> {
                        int key = keys.find(batch, row);
                        boolean matched = key != KeyTable.ABSENT && unused.get(key)[0]-- > 0;
                        return matched == keepsMatched;
                    }));
        });
    }
}
