package io.felucca.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.felucca.api.Bytes;
import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.api.Type;
import java.math.BigDecimal;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Values of absurd sizes. Worked out digit by digit, each would take minutes that no cancel could end. */
@Timeout(value = 20, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ConversionsTest {
    private static final Type MONEY = Type.decimal(10, 2);

    @Test
    void aHugeExponentIsOutOfRange() {
        BigDecimal huge = new BigDecimal("1e300000000");
        for (Type type : new Type[] {Type.INTEGER, MONEY, Type.DOUBLE, Type.TIMESTAMP, Type.VARCHAR, Type.BOOLEAN}) {
            assertFails(SqlState.OUT_OF_RANGE, "1E+300000000", () -> Conversions.assign(huge, type));
        }
        assertFails(
                SqlState.OUT_OF_RANGE, "1E-300000000", () -> Conversions.assign(new BigDecimal("1e-300000000"), MONEY));
    }

    @Test
    void aLongRunOfDigitsIsJudgedAtOnce() {
        String digits = "7".repeat(5_000_000);
        assertFails(SqlState.BAD_CAST, "cannot convert", () -> Conversions.assign(digits + "x", Type.DOUBLE));
        assertFails(SqlState.OUT_OF_RANGE, "777...", () -> Conversions.assign(digits, Type.BIGINT));
        assertThat(Conversions.assign("0." + digits, Type.DOUBLE)).isEqualTo(7.0 / 9);
    }

    @Test
    void theDigitsOfAnyDoubleStillConvert() {
        assertThat(Conversions.assign(new BigDecimal(Double.MIN_VALUE), MONEY)).isEqualTo(new BigDecimal("0.00"));
        assertThat(Conversions.assign(new BigDecimal(Double.MIN_VALUE).toPlainString(), MONEY))
                .isEqualTo(new BigDecimal("0.00"));
        assertThat(Conversions.assign(new BigDecimal(Double.MAX_VALUE), Type.DOUBLE))
                .isEqualTo(Double.MAX_VALUE);
        assertThat(Conversions.assign("1e-9999", Type.INTEGER)).isEqualTo(0L);
    }

    @Test
    void aMessageShowsTheStartOfALongValueInWholeCharacters() {
        assertThat(Texts.quote(Bytes.wrap(new byte[1000]))).isEqualTo("0".repeat(80) + "...");
        assertThat(Texts.quote("a".repeat(79) + "\uD83D\uDE00")).isEqualTo("'" + "a".repeat(79) + "...'");
    }

    private static void assertFails(SqlState state, String message, ThrowingCallable work) {
        assertThatThrownBy(work)
                .hasMessageContaining(message)
                .isInstanceOfSatisfying(
                        FeluccaException.class, e -> assertThat(e.state()).isEqualTo(state));
    }
}
