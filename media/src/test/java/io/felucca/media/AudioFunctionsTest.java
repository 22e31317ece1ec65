package io.felucca.media;

import static io.felucca.media.Pictures.ENVIRONMENT;
import static io.felucca.media.Recordings.audio;
import static io.felucca.media.Recordings.call;
import static io.felucca.media.Recordings.sine;
import static io.felucca.media.Recordings.tune;
import static io.felucca.media.Recordings.wav;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.within;

import io.felucca.api.Encoded;
import io.felucca.api.FeluccaException;
import io.felucca.spi.Toolbox;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Comparator;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import javax.sound.sampled.AudioFormat;
import javax.sound.sampled.AudioInputStream;
import javax.sound.sampled.AudioSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AudioFunctionsTest {
    @Test
    void aMixHasTheHigherRateTheMoreChannelsAndTheLongerLength() throws Exception {
        Encoded mono = audio(wav(8000, 1, sine(1000, 0.3)));
        Encoded stereo = audio(wav(22_050, 0.5, sine(300, 0.4), time -> 0));
        Encoded mix = (Encoded) call("MIX", ENVIRONMENT, mono, stereo);
        assertThat(call("MIX", ENVIRONMENT, stereo, mono)).isEqualTo(mix);
        DoubleUnaryOperator right = sine(1000, 0.3);
        assertSound(
                mix,
                22_050,
                time -> right.applyAsDouble(time) + (time < 0.5 ? sine(300, 0.4).applyAsDouble(time) : 0),
                right);
    }

    @Test
    void aLoudMixIsTurnedDownWithoutDistortion() throws Exception {
        Encoded loud = audio(wav(8000, 1, sine(200, 0.9)));
        assertSound((Encoded) call("MIX", ENVIRONMENT, loud, loud), 8000, sine(200, 1));
    }

    @Test
    void aMixOverTheLimitIsRefused() {
        Encoded slow = audio(wav(100, 100, sine(10, 0.5)));
        Encoded fast = audio(wav(768_000, 0.001, sine(10, 0.5)));
        assertThatExceptionOfType(FeluccaException.class)
                .isThrownBy(() -> call("MIX", ENVIRONMENT, slow, fast))
                .withMessageContaining("max_value_size");
    }

    @Test
    void aSpectrogramShowsEachToneAtItsTimeAndHeight() throws IOException {
        BufferedImage picture = spectrogram(wav(
                8000, 2, time -> sine(time < 1 ? 1000 : 3000, 0.1).applyAsDouble(time)));
        assertThat(picture.getHeight()).isEqualTo(256);
        assertThat(picture.getWidth()).isBetween(190, 200);
        assertThat(brightestRow(picture, 40)).isEqualTo(255 - 64);
        assertThat(brightestRow(picture, 150)).isEqualTo(255 - 192);
        assertThat(picture.getRGB(40, 255 - 64) & 0xff).as("20 dB down").isEqualTo(204);
    }

    @Test
    void aSpectrogramOfAnyLengthHasABoundedWidth() throws IOException {
        assertThat(spectrogram(wav(44_100, 0.0001, sine(1000, 0.5))).getWidth()).isEqualTo(1);
        BufferedImage picture = spectrogram(wav(
                4000, 90, time -> sine(time < 60 ? 500 : 1500, 0.1).applyAsDouble(time)));
        assertThat(picture.getWidth()).isBetween(1024, 2048);
        assertThat(brightestRow(picture, picture.getWidth() * 65 / 100)).isEqualTo(255 - 64);
        assertThat(brightestRow(picture, picture.getWidth() * 68 / 100)).isEqualTo(255 - 192);
    }

    @ParameterizedTest
    @EnumSource(Toolbox.class)
    void anAlteredCopyRanksItsOriginalFirst(Toolbox toolbox) {
        List<Encoded> tunes = IntStream.range(0, 12)
                .mapToObj(seed -> audio(wav(16_000, seed < 9 ? 1 : 6, tune(seed, 0.5))))
                .toList();
        for (int seed = 0; seed < tunes.size(); seed++) {
            DoubleUnaryOperator quiet = tune(seed, 0.02);
            DoubleUnaryOperator late = time -> time < 0.333 ? 0 : quiet.applyAsDouble(time - 0.333);
            Encoded copy = audio(wav(11_025, (seed < 9 ? 1 : 6) + 0.333, late, late));
            assertThat(tunes.stream().max(Comparator.comparing(tune -> similarity(toolbox, copy, tune))))
                    .containsSame(tunes.get(seed));
            assertThat(similarity(toolbox, copy, tunes.get(seed))).isGreaterThan(0.9);
        }
    }

    @ParameterizedTest
    @EnumSource(Toolbox.class)
    void unlikeSoundsScoreLowInEitherOrder(Toolbox toolbox) {
        List<byte[]> files = List.of(
                wav(8000, 1, time -> 0),
                wav(8000, 1, sine(440, 0.5)),
                wav(8000, 0.01, sine(880, 0.5)),
                wav(44_100, 1, sine(6000, 0.5)),
                wav(44_100, 1, sine(9000, 0.5)),
                wav(8000, 5, tune(1, 0.5)));
        for (byte[] a : files) {
            for (byte[] b : files) {
                double score = similarity(toolbox, audio(a), audio(b));
                assertThat(similarity(toolbox, audio(b), audio(a))).isEqualTo(score);
                assertThat(score).isBetween(a == b ? 1.0 : 0.0, a == b ? 1.0 : 0.4);
            }
        }
    }

    private static double similarity(Toolbox toolbox, Encoded a, Encoded b) {
        return (Double) call("SIMILARITY", Pictures.with(toolbox), a, b);
    }

    private static BufferedImage spectrogram(byte[] file) throws IOException {
        Encoded image = (Encoded) call("SPECTROGRAM", ENVIRONMENT, audio(file));
        return ImageIO.read(new ByteArrayInputStream(image.bytes().array()));
    }

    private static int brightestRow(BufferedImage picture, int x) {
        return IntStream.range(0, picture.getHeight())
                .boxed()
                .max(Comparator.comparing(y -> picture.getRGB(x, y) & 0xff))
                .orElseThrow();
    }

    /** Has the JDK read one second, and compares all but its first and last few samples. */
    private static void assertSound(Encoded file, int rate, DoubleUnaryOperator... channels) throws Exception {
        try (AudioInputStream input = AudioSystem.getAudioInputStream(
                new ByteArrayInputStream(file.bytes().array()))) {
            assertThat(input.getFormat().matches(new AudioFormat(rate, 16, channels.length, true, false)))
                    .isTrue();
            assertThat(input.getFrameLength()).isEqualTo(rate);
            ByteBuffer data = ByteBuffer.wrap(input.readAllBytes()).order(ByteOrder.LITTLE_ENDIAN);
            for (int frame = 40; frame < rate - 40; frame++) {
                for (int channel = 0; channel < channels.length; channel++) {
                    assertThat(data.getShort(2 * (frame * channels.length + channel)) / 32_768.0)
                            .isCloseTo(channels[channel].applyAsDouble((double) frame / rate), within(0.002));
                }
            }
        }
    }
}
