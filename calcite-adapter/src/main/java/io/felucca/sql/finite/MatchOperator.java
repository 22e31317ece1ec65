package io.felucca.sql.finite;

import io.felucca.api.Field;
import io.felucca.runtime.scan.Batches;
import io.felucca.runtime.state.KeyTable;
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
            Keys keys = new Keys(types(), memory);
            List<long[]> unused = new ArrayList<>();
            frame.read(right, batch -> {
                for (int key : keys.add(batch)) {
                    if (key == unused.size()) {
                        memory.take(32);
                        unused.add(new long[1]);
                    }
                    unused.get(key)[0]++;
                }
            });
            return Reading.map(frame, left, none -> batch -> {
                int[] found = keys.find(batch);
                return Rows.where(batch, row -> {
                    boolean matched = found[row] != KeyTable.ABSENT && unused.get(found[row])[0]-- > 0;
                    return matched == keepsMatched;
                });
            });
        });
    }
}
