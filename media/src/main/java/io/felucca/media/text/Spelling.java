package io.felucca.media.text;

import java.text.Normalizer;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Pattern;

/** A text's characters, without what seldom changes its meaning: case, accents, width and the amount of white space. */
final class Spelling {
    /** Of a longer text, only the start and the end count. */
    private static final int MOST_CHARS = 200_000;

    private static final Pattern ACCENTS = Pattern.compile("[\\u0300-\\u036f]+");

    private final int[] letters;

    private Spelling(int[] letters) {
        this.letters = letters;
    }

    static Spelling of(String text) {
        String kept = text.length() <= MOST_CHARS
                ? text
                : text.substring(0, MOST_CHARS / 2) + text.substring(text.length() - MOST_CHARS / 2);
        if (!isAscii(kept)) {
            // By way of upper case, so that a sharp s and both sigmas find their equals.
            String decomposed = Normalizer.normalize(kept, Normalizer.Form.NFKD);
            kept = ACCENTS.matcher(decomposed).replaceAll("").toUpperCase(Locale.ROOT);
        }
        int[] letters = new int[kept.length()];
        int count = 0;
        for (int at = 0; at < kept.length(); ) {
            int letter = kept.codePointAt(at);
            at += Character.charCount(letter);
            if (!Character.isWhitespace(letter)) {
                letters[count++] = Character.toLowerCase(letter);
            } else if (count > 0 && letters[count - 1] != ' ') {
                letters[count++] = ' ';
            }
        }
        return new Spelling(Arrays.copyOf(letters, count > 0 && letters[count - 1] == ' ' ? count - 1 : count));
    }

    private static boolean isAscii(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (text.charAt(at) >= 128) {
                return false;
            }
        }
        return true;
    }

    int length() {
        return letters.length;
    }

    Spelling withWordsSorted() {
        String[] words = new String(letters, 0, letters.length).split(" ", -1);
        if (words.length == 1) {
            return this;
        }
        Arrays.sort(words);
        return new Spelling(String.join(" ", words).codePoints().toArray());
    }

    /** The hashes of all runs of so many characters, sorted. Runs that reach past either end are filled with spaces. */
    int[] runs(int size) {
        int[] hashes = new int[letters.length + size - 1];
        for (int end = 0; end < hashes.length; end++) {
            int hash = size;
            for (int at = end - size + 1; at <= end; at++) {
                hash = (hash ^ (at < 0 || at >= letters.length ? ' ' : letters[at])) * 0x9e3779b1;
                hash ^= hash >>> 15;
            }
            hashes[end] = hash;
        }
        Arrays.sort(hashes);
        return hashes;
    }

    /** The fewest insertions, deletions, replacements and swaps of neighbours that turn one into the other. */
    int edits(Spelling other) {
        int[] a = letters;
        int[] b = other.letters;
        int[] older = new int[b.length + 1];
        int[] old = new int[b.length + 1];
        int[] row = new int[b.length + 1];
        Arrays.setAll(row, j -> j);
        for (int i = 1; i <= a.length; i++) {
            int[] spare = older;
            older = old;
            old = row;
            row = spare;
            row[0] = i;
            for (int j = 1; j <= b.length; j++) {
                row[j] = Math.min(Math.min(row[j - 1], old[j]) + 1, old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1));
                if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                    row[j] = Math.min(row[j], older[j - 2] + 1);
                }
            }
        }
        return row[b.length];
    }
}
