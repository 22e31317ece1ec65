package io.felucca.media.text;

import io.felucca.api.Type;
import io.felucca.media.compare.Measure;
import io.felucca.spi.Environment;
import io.felucca.spi.Toolbox;

/**
 * How alike two texts are in spelling, from 0 to 1. The fast method counts the short runs of characters that they share.
 * The accurate one also counts the edits between them.
 */
public enum TextSimilarity implements Measure {
    INSTANCE;

    /** Only equal texts score more. */
    private static final double UNEQUAL = 0.99;

    /** Counting edits takes the product of the lengths, so longer texts are judged by their runs alone. */
    private static final int MOST_EDITED = 500;

    private static final double EDIT_SHARE = 0.75;
    private static final double REORDERED = 0.9;

    /** One edit spoils several runs. This power brings the share of spoilt runs near to the share of edits. */
    private static final double SPOILAGE = 1.35;

    private static final int DIMENSIONS = 256;

    /** A score seldom passes the cosine of the texts' points by more than this. */
    private static final double USUAL_EXCESS = 0.3;

    @Override
    public Type type() {
        return Type.VARCHAR;
    }

    @Override
    public String method(Toolbox toolbox) {
        return toolbox == Toolbox.FAST ? "character n-grams" : "edit distance and character n-grams";
    }

    @Override
    public double cost() {
        return 5000;
    }

    @Override
    public double bound(double distance, Environment environment) {
        return 1;
    }

    @Override
    public double usualBound(double distance, Environment environment) {
        return Math.max(0, Math.min(1, 1 - distance * distance / 2 + USUAL_EXCESS));
    }

    @Override
    public double similarity(Object a, Object b, Toolbox toolbox) {
        if (a.equals(b)) {
            return 1;
        }
        Spelling first = Spelling.of((String) a);
        Spelling second = Spelling.of((String) b);
        double runs = byRuns(first, second);
        if (toolbox == Toolbox.FAST || Math.max(first.length(), second.length()) > MOST_EDITED) {
            return UNEQUAL * runs;
        }
        double edits = byEdits(first, second);
        if (edits < runs) {
            edits = Math.max(edits, REORDERED * byEdits(first.withWordsSorted(), second.withWordsSorted()));
        }
        return UNEQUAL * (EDIT_SHARE * edits + (1 - EDIT_SHARE) * runs);
    }

    private static double byEdits(Spelling a, Spelling b) {
        return 1 - (double) a.edits(b) / Math.max(1, Math.max(a.length(), b.length()));
    }

    /** Long texts share short runs by chance, so the runs grow with the texts: 2 characters at 25, 3 at 125, and so on. */
    private static double byRuns(Spelling a, Spelling b) {
        double size = Math.max(1.5, Math.log((a.length() + b.length()) / 2.0) / Math.log(5));
        int shorter = (int) size;
        double shared = (shorter + 1 - size) * dice(a.runs(shorter), b.runs(shorter))
                + (size - shorter) * dice(a.runs(shorter + 1), b.runs(shorter + 1));
        return 1 - Math.pow(Math.max(0, 1 - shared), SPOILAGE);
    }

    /** The share of the members of two sorted bags that have a partner in the other. */
    private static double dice(int[] a, int[] b) {
        int pairs = 0;
        for (int i = 0, j = 0; i < a.length && j < b.length; ) {
            int order = Integer.compare(a[i], b[j]);
            pairs += order == 0 ? 1 : 0;
            i += order <= 0 ? 1 : 0;
            j += order >= 0 ? 1 : 0;
        }
        return a.length + b.length == 0 ? 1 : 2.0 * pairs / (a.length + b.length);
    }

    /** A unit vector of the runs of one to three characters, each hashed to a place and a sign. */
    @Override
    public float[] point(Object text, Environment environment) {
        Spelling spelling = Spelling.of((String) text);
        float[] vector = new float[DIMENSIONS];
        for (int size = 1; size <= 3; size++) {
            int[] runs = spelling.runs(size);
            for (int from = 0, to = 0; from < runs.length; from = to) {
                while (to < runs.length && runs[to] == runs[from]) {
                    to++;
                }
                // Repeats count for less and less, or common letters would drown the rest.
                float weight = (float) (1 + Math.log(to - from));
                vector[runs[from] & (DIMENSIONS - 1)] += runs[from] < 0 ? -weight : weight;
            }
        }
        double squares = 0;
        for (float value : vector) {
            squares += value * value;
        }
        for (int i = 0; i < DIMENSIONS && squares > 0; i++) {
            vector[i] /= (float) Math.sqrt(squares);
        }
        return vector;
    }
}
