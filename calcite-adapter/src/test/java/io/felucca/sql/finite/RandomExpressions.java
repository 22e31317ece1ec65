package io.felucca.sql.finite;

import java.util.List;
import java.util.Map;
import java.util.Random;

/** Writes random expressions over {@link RandomTables} that cannot fail, and that mean the same in H2. */
record RandomExpressions(Random random) {
    /** In a form, each of these capital letters after a {@code #} stands for an expression of its type. */
    private static final Map<Character, List<String>> LEAVES = Map.of(
            'I', List.of("k", "n", "id", "2", "-3", "0", "CAST(NULL AS INT)"),
            'D', List.of("d", "d", "CAST(0.5 AS DOUBLE)"),
            'M', List.of("m", "m", "1.25", "-0.5"),
            'S', List.of("s", "s", "'a'", "'b c'", "''"),
            'B', List.of("f", "f", "TRUE", "FALSE", "NULLIF(f, f)"),
            'T', List.of("ts", "TIMESTAMP '2024-01-01 00:00:00'", "CAST(dt AS TIMESTAMP)"));

    private static final Map<Character, List<String>> FORMS = Map.of(
            'I', forms("""
                    (#I + #I); (#I - #I); (#I * n); (#I / NULLIF(#I, 0)); MOD(#I, 3); ABS(#I); (- (#I)); SIGN(#I);
                    CHAR_LENGTH(#S); POSITION('b' IN #S); CAST(#M AS INT); EXTRACT(DAY FROM #T); EXTRACT(HOUR FROM #T);
                    EXTRACT(MONTH FROM #T); EXTRACT(MINUTE FROM #T); CASE #I WHEN 1 THEN #I WHEN 2 THEN 7 END;
                    GREATEST(COALESCE(#I, 0), 1)"""),
            'D', forms("""
                    (#D + #D); (#D - d); (#D * d); (#D / CAST(4 AS DOUBLE)); ABS(#D); FLOOR(#D); CEIL(#D); ROUND(#D);
                    CAST(#I AS DOUBLE); CAST(#M AS DOUBLE); POWER(#D, 2); (- (#D))"""),
            'M', forms("""
                    (#M + #M); (#M - #I); (#M * m); ABS(#M); ROUND(#M, 1); FLOOR(#M); CEIL(#M); CAST(#M AS DECIMAL(12, 1));
                    CAST(#I AS DECIMAL(12, 2)); (- (#M))"""),
            'S', forms("""
                    (#S || #S); UPPER(#S); LOWER(#S); TRIM(#S); TRIM(LEADING 'a' FROM #S); SUBSTRING(#S FROM 2);
                    SUBSTRING(#S FROM 1 FOR 2); REPLACE(#S, 'b', 'xy'); CAST(#I AS VARCHAR); CAST(#S AS VARCHAR(2));
                    LEFT(#S, 1); RIGHT(#S, 2); REPEAT(#S, 2)"""),
            'B', forms("""
                    (#B AND #B); (#B OR #B); (NOT #B); (#B IS TRUE); (#B IS NOT FALSE); (#B = #B); (#I < #I); (#I = #I);
                    (#I >= #M); (#M <> #M); (#D <= #I); (#D > #D); (#D = #M); (#S < #S); (#S = #S); (#T > #T); (dt <= #T);
                    (#I IS NULL); (#S IS NOT NULL); (#I IS DISTINCT FROM #I); (#S IS NOT DISTINCT FROM #S);
                    (#I BETWEEN #I AND #I); (#M NOT BETWEEN -1 AND 2.5); (#I IN (1, 2, #I)); (#I NOT IN (1, NULL));
                    (#I IN (0, 2, 4, 6, 8, 10, 12, 14, 16, 18)); (#M NOT IN (0, 1, 2, 3, 0.25, 0.5, 1.5, 2.5, 3.5, 4.125));
                    (#S IN ('a', 'ab', 'b ', 'c', 'd', 'e', 'f', 'g', 'h', '')); (#D IN (0, 1, 2, 3, 4, 5, 6, 7, 0.25));
                    (#S LIKE 'a%'); (#S NOT LIKE '%b_'); (#S LIKE #S); (#S LIKE '%!%' ESCAPE '!')"""),
            'T', forms("""
                    (#T + INTERVAL '90' MINUTE); (#T - INTERVAL '2' DAY); (#T + INTERVAL '1' MONTH);
                    TIMESTAMPADD(SECOND, #I, #T)"""));

    private static final List<String> FOR_ANY_TYPE = forms(
            "CASE WHEN #B THEN #? ELSE #? END; CASE WHEN #B THEN #? WHEN #B THEN #? END; COALESCE(#?, #?); NULLIF(#?, #?)");

    private static List<String> forms(String text) {
        return List.of(text.split(";\\s+", -1));
    }

    String any(int depth) {
        return of("IDMSBBT".charAt(random.nextInt(7)), depth);
    }

    String of(char type, int depth) {
        if (depth == 0 || random.nextInt(8) == 0) {
            return pick(LEAVES.get(type));
        }
        String form = random.nextInt(5) == 0 ? pick(FOR_ANY_TYPE).replace('?', type) : pick(FORMS.get(type));
        StringBuilder text = new StringBuilder();
        int done = 0;
        for (int hole = form.indexOf('#'); hole >= 0; hole = form.indexOf('#', done)) {
            text.append(form, done, hole).append(of(form.charAt(hole + 1), depth - 1));
            done = hole + 2;
        }
        return text.append(form.substring(done)).toString();
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
