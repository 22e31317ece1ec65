package io.felucca.media;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.felucca.media.text.TextSimilarity;
import io.felucca.spi.Toolbox;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TextSimilarityTest {
    private static final TextSimilarity TEXT = TextSimilarity.INSTANCE;
    private static final List<String> WORDS = List.of("""
            the of and to in is for with on at engine door camera runway patient signal window stream night morning
            left right opened closed failed late early heavy rain north south gate alarm sensor report pressure valve
            driver station bridge river market garden letter yellow quiet broken missing second number question""".split("\\s+", -1));

    @ParameterizedTest
    @EnumSource(Toolbox.class)
    void aMisspeltTextRanksItsOriginalFirst(Toolbox toolbox) {
        Random random = new Random(1);
        for (int words : new int[] {3, 12, 150}) {
            List<String> texts =
                    Stream.generate(() -> text(random, words)).limit(30).toList();
            for (String text : texts) {
                String typed = misspell(random, text);
                assertThat(texts.stream().max(Comparator.comparing(other -> TEXT.similarity(typed, other, toolbox))))
                        .contains(text);
                assertThat(texts.stream().min(Comparator.comparing(other -> pointDistance(typed, other))))
                        .contains(text);
                assertThat(TEXT.similarity(typed, text, toolbox))
                        .isLessThan(TEXT.usualBound(pointDistance(typed, text), Pictures.with(toolbox)));
            }
        }
    }

    @ParameterizedTest
    @EnumSource(Toolbox.class)
    void wordsInAnyScriptFindTheirOriginals(Toolbox toolbox) {
        List<String> right = List.of(
                "receive",
                "recent",
                "John",
                "Joan",
                "necessary",
                "Москва",
                "Минск",
                "東京都庁",
                "京都府庁",
                "😀🎉🚀",
                "😀🐍🐍");
        List<String> wrong = List.of(
                "recieve", "recnet", "Jhon", "Joann", "neccesary", "Масква", "Минкс", "東京都", "京都府", "😀🚀🎉", "😀🐍");
        assertThat(wrong.stream()
                        .map(typed -> right.stream()
                                .max(Comparator.comparing(word -> TEXT.similarity(typed, word, toolbox)))
                                .orElseThrow()))
                .containsExactlyElementsOf(right);
    }

    @Test
    void oneThresholdServesBothToolboxes() {
        Random random = new Random(2);
        for (int words : new int[] {2, 5, 20, 60}) {
            double[][] means = new double[2][2];
            for (int trial = 0; trial < 50; trial++) {
                String text = text(random, words);
                List<String> others = List.of(misspell(random, text), text(random, words));
                for (Toolbox toolbox : Toolbox.values()) {
                    for (int kind = 0; kind < 2; kind++) {
                        double score = TEXT.similarity(text, others.get(kind), toolbox);
                        assertThat(TEXT.similarity(others.get(kind), text, toolbox))
                                .isEqualTo(score);
                        means[kind][toolbox == Toolbox.FAST ? 1 : 0] += score / 50;
                    }
                }
            }
            assertThat(means[0][0]).isGreaterThan(0.8).isCloseTo(means[0][1], within(0.05));
            assertThat(means[1][0]).isLessThan(0.6).isCloseTo(means[1][1], within(0.15));
        }
    }

    @ParameterizedTest
    @EnumSource(Toolbox.class)
    void onlyEqualTextsScoreOne(Toolbox toolbox) {
        assertThat(TEXT.similarity("", "", toolbox)).isEqualTo(1);
        assertThat(TEXT.similarity("", "a", toolbox)).isZero();
        assertThat(TEXT.similarity("abc", "xyz", toolbox)).isZero();
        assertThat(TEXT.similarity("", " ", toolbox)).isEqualTo(0.99);
        assertThat(TEXT.similarity(" Café  Straße\n", "ＣＡＦＥ strasse", toolbox)).isEqualTo(0.99);
        assertThat(TEXT.similarity("Ann Smith", "Smith Ann", toolbox)).isBetween(0.85, 0.99);
        String huge = text(new Random(3), 500_000);
        assertThat(TEXT.similarity(huge, "x" + huge, toolbox)).isBetween(0.98, 0.99);
    }

    private static double pointDistance(String a, String b) {
        float[] first = TEXT.point(a, Pictures.ENVIRONMENT);
        float[] second = TEXT.point(b, Pictures.ENVIRONMENT);
        double sum = 0;
        for (int i = 0; i < first.length; i++) {
            sum += Math.pow(first[i] - second[i], 2);
        }
        return Math.sqrt(sum);
    }

    private static String text(Random random, int words) {
        return random.ints(words, 0, WORDS.size()).mapToObj(WORDS::get).collect(Collectors.joining(" "));
    }

    /** Makes one slip, and one more for each 15 characters. */
    private static String misspell(Random random, String text) {
        List<String> letters = new ArrayList<>(List.of(text.split("", -1)).subList(0, text.length()));
        for (int slip = 0; slip <= text.length() / 15; slip++) {
            int at = random.nextInt(letters.size() - 1);
            String letter = Character.toString('a' + random.nextInt(26));
            switch (random.nextInt(4)) {
                case 0 -> letters.remove(at);
                case 1 -> letters.add(at, letter);
                case 2 -> letters.set(at, letter);
                default -> letters.add(at + 1, letters.remove(at));
            }
        }
        return String.join("", letters);
    }
}
