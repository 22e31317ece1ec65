package io.felucca.acceptance.corpus;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.felucca.acceptance.corpus.Corpus.Question;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;

/** Writes results the way that the corpus does. */
final class Answers {
    private Answers() {}

    /** Runs {@code sql}, and returns its values in the order that the question compares them in. */
    static List<String> of(Connection connection, String sql, Question question) throws SQLException {
        List<String[]> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement()) {
            statement.setQueryTimeout(20);
            ResultSet result = statement.executeQuery(sql);
            int width = result.getMetaData().getColumnCount();
            while (result.next()) {
                String[] row = new String[width];
                for (int i = 0; i < width; i++) {
                    char type = i < question.types().length() ? question.types().charAt(i) : 'T';
                    row[i] = text(result.getObject(i + 1), type);
                }
                rows.add(row);
            }
        }
        if (question.order().equals("rowsort")) {
            rows.sort(Arrays::compare);
        }
        List<String> values = rows.stream().flatMap(Arrays::stream).toList();
        return question.order().equals("valuesort") ? values.stream().sorted().toList() : values;
    }

    static boolean match(List<String> values, Question question) {
        return values.equals(question.expected())
                || question.expected().equals(List.of(values.size() + " values hashing to " + hash(values)));
    }

    private static String text(Object value, char type) {
        if (value == null) {
            return "NULL";
        } else if (value instanceof Boolean truth) {
            return text(truth ? 1 : 0, type);
        } else if (type == 'T') {
            return value.toString().isEmpty() ? "(empty)" : value.toString();
        }
        BigDecimal number = value instanceof Number ? new BigDecimal(value.toString()) : BigDecimal.ZERO;
        return (type == 'I' ? number.setScale(0, RoundingMode.DOWN) : number.setScale(3, RoundingMode.HALF_UP))
                .toPlainString();
    }

    private static String hash(List<String> values) {
        try {
            MessageDigest md5 = MessageDigest.getInstance("MD5");
            values.forEach(value -> md5.update((value + "\n").getBytes(UTF_8)));
            return HexFormat.of().formatHex(md5.digest());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
