package io.felucca.acceptance.patterns;

import java.util.Random;

/** A pattern. A random one has the variables A to D. */
sealed interface Shape {
    String sql();

    record Variable(char name) implements Shape {
        @Override
        public String sql() {
            return String.valueOf(name);
        }
    }

    record Then(Shape first, Shape second) implements Shape {
        @Override
        public String sql() {
            return first.sql() + " " + second.sql();
        }
    }

    record Or(Shape first, Shape second) implements Shape {
        @Override
        public String sql() {
            return "(" + first.sql() + " | " + second.sql() + ")";
        }
    }

    record Repeat(Shape body, String quantifier, int least, int most, boolean reluctant) implements Shape {
        @Override
        public String sql() {
            return (body instanceof Variable ? body.sql() : "(" + body.sql() + ")")
                    + quantifier
                    + (reluctant ? "?" : "");
        }
    }

    static Shape random(Random random, int depth) {
        int kind = depth == 0 ? 0 : random.nextInt(10);
        if (kind == 0) {
            return new Variable((char) ('A' + random.nextInt(4)));
        }
        Shape first = random(random, depth - 1);
        if (kind < 5) {
            return new Then(first, random(random, depth - 1));
        } else if (kind < 6) {
            return new Or(first, random(random, depth - 1));
        }
        boolean reluctant = random.nextInt(3) == 0;
        return switch (random.nextInt(9)) {
            case 0, 1 -> new Repeat(first, "*", 0, Integer.MAX_VALUE, reluctant);
            case 2, 3, 4 -> new Repeat(first, "+", 1, Integer.MAX_VALUE, reluctant);
            case 5 -> new Repeat(first, "?", 0, 1, reluctant);
            case 6 -> new Repeat(first, "{2,}", 2, Integer.MAX_VALUE, reluctant);
            case 7 -> new Repeat(first, "{1,3}", 1, 3, reluctant);
            default -> new Repeat(first, "{2}", 2, 2, reluctant);
        };
    }
}
