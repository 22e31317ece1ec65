package io.felucca.media;

import static io.felucca.media.Recordings.audio;
import static io.felucca.media.Recordings.measure;
import static io.felucca.media.Recordings.sine;
import static io.felucca.media.Recordings.tune;
import static io.felucca.media.Recordings.wav;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.within;

import io.felucca.api.Encoded;
import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.spi.Toolbox;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import javax.sound.sampled.AudioFileFormat;
import javax.sound.sampled.AudioFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AudioTypeTest {
    /** Of a sine at half of full scale: 20 log(0.5 / sqrt 2). */
    private static final double HALF_SINE_DB = -9.03;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "WAVE, PCM_UNSIGNED, 8, 11025",
        "WAVE, PCM_SIGNED, 16, 7919",
        "WAVE, PCM_SIGNED, 24, 96000",
        "WAVE, PCM_SIGNED, 32, 22050",
        "WAVE, PCM_FLOAT, 32, 44100",
        "WAVE, PCM_FLOAT, 64, 384000",
        "WAVE, ULAW, 8, 8000",
        "WAVE, ALAW, 8, 8000",
        "AIFF, PCM_SIGNED, 16, 44100",
        "AU, PCM_SIGNED, 16, 16000"
    })
    void readsEachSampleFormat(String type, String encoding, int bits, int rate) {
        AudioFormat format = new AudioFormat(
                new AudioFormat.Encoding(encoding), rate, bits, 2, bits / 4, rate, !type.equals("WAVE"));
        Encoded value =
                audio(Recordings.file(new AudioFileFormat.Type(type, ""), format, 1, sine(440, 0.5), sine(440, 0.5)));
        assertThat(measure("DURATION", value)).isEqualTo(1);
        assertThat(measure("LOUDNESS", value)).isCloseTo(HALF_SINE_DB, within(0.1));
        assertThat(measure("SIMILARITY", value, audio(wav(8000, 1, sine(440, 0.1)))))
                .isGreaterThan(0.8);
    }

    @ParameterizedTest
    @CsvSource({"mp3, libmp3lame", "flac, flac", "ogg, vorbis", "opus, libopus", "m4a, aac", "aac, aac"})
    void aCompressedCopyIsLikeItsOriginal(String extension, String encoder) throws IOException {
        Encoded original = audio(wav(16_000, 2, tune(1, 0.5), tune(1, 0.25)));
        Encoded copy = audio(Recordings.compressed(folder.resolve("a." + extension), encoder, 2, tune(1, 0.5)));
        assertThat(measure("DURATION", copy)).isCloseTo(2, within(0.05));
        assertThat(measure("LOUDNESS", copy)).isCloseTo(measure("LOUDNESS", original), within(0.5));
        for (Toolbox toolbox : Toolbox.values()) {
            assertThat((Double) Recordings.call("SIMILARITY", Pictures.with(toolbox), copy, original))
                    .isGreaterThan(0.9);
        }
    }

    @ParameterizedTest
    @CsvSource({"mp3, libmp3lame", "flac, flac", "m4a, aac", "ogg, vorbis", "opus, libopus", "aac, aac"})
    void aCompressedFileThatIsCutShortIsRefused(String extension, String encoder) throws IOException {
        byte[] whole = Recordings.compressed(folder.resolve("a." + extension), encoder, 3, tune(1, 0.5));
        assertBad(Arrays.copyOf(whole, whole.length * 2 / 3), "cut short");
    }

    @Test
    void loudnessCoversAllChannelsAndHasAFloor() {
        assertThat(measure("LOUDNESS", audio(wav(8000, 1, sine(440, 0.5), time -> 0))))
                .isCloseTo(HALF_SINE_DB - 3.01, within(0.02));
        assertThat(measure("LOUDNESS", audio(wav(8000, 1, time -> 0)))).isEqualTo(-120);
    }

    @Test
    void readsAWavWithOtherChunksOrWithNoLength() {
        byte[] plain = wav(8000, 0.5, sine(440, 0.5));
        ByteBuffer tagged = ByteBuffer.allocate(plain.length + 24).order(ByteOrder.LITTLE_ENDIAN);
        byte[] odd = "LIST\3\0\0\0abc\0".getBytes(StandardCharsets.US_ASCII);
        tagged.put(plain, 0, 36).put(odd).put(plain, 36, plain.length - 36).put(odd);
        assertThat(measure("DURATION", audio(tagged.array()))).isEqualTo(0.5);
        for (int length : new int[] {0, -1, 0x7fff_f000}) {
            assertThat(measure("DURATION", audio(patch(plain, 40, length)))).isEqualTo(0.5);
        }
    }

    @Test
    void refusesWhatIsNotWholeAudio() {
        byte[] good = wav(8000, 0.5, sine(440, 0.5));
        assertBad(new byte[0], "empty");
        assertBad(wav(8000, 0, sine(440, 0.5)), "empty");
        assertBad(Arrays.copyOf(good, 30), "cut short");
        assertBad(Arrays.copyOf(good, 1000), "cut short");
        assertBad(patch(good, 24, 0), "at 0 Hz");
        assertBad("#EXTM3U\n#EXTINF:1,\nother.wav\n".getBytes(StandardCharsets.US_ASCII), "not audio");
        assertBad(Pictures.encode(Pictures.scene(1, 40, 40), "png"), "not audio");
        assertBad(Pictures.encode(Pictures.scene(1, 40, 40), "jpg"), "not audio");
        byte[] floats = patch(patch(good, 20, 0x1_0003), 32, 0x20_0004);
        assertBad(patch(floats, 44, Float.floatToIntBits(Float.NaN)), "a sample of NaN");
    }

    @Test
    void damageGivesAValueOrAClearError() throws IOException {
        Random random = new Random(5);
        byte[][] files = {
            wav(8000, 0.2, tune(1, 0.5)),
            Recordings.compressed(folder.resolve("a.mp3"), "libmp3lame", 0.2, tune(1, 0.5)),
            Recordings.compressed(folder.resolve("a.flac"), "flac", 0.2, tune(1, 0.5)),
            Recordings.compressed(folder.resolve("a.m4a"), "aac", 0.2, tune(1, 0.5))
        };
        for (int trial = 0; trial < 200; trial++) {
            byte[] damaged = files[trial % files.length].clone();
            for (int i = 0; i < 3; i++) {
                damaged[random.nextInt(random.nextBoolean() ? 48 : damaged.length)] = (byte) random.nextInt();
            }
            try {
                Encoded value = audio(damaged);
                assertThat(measure("SIMILARITY", value, value)).isEqualTo(1);
            } catch (FeluccaException e) {
                assertThat(e.state()).isEqualTo(SqlState.BAD_DATA);
            }
        }
    }

    private static byte[] patch(byte[] file, int at, int value) {
        byte[] patched = file.clone();
        ByteBuffer.wrap(patched).order(ByteOrder.LITTLE_ENDIAN).putInt(at, value);
        return patched;
    }

    private static void assertBad(byte[] bytes, String words) {
        assertThatExceptionOfType(FeluccaException.class)
                .isThrownBy(() -> audio(bytes))
                .withMessageContaining(words)
                .matches(e -> e.state() == SqlState.BAD_DATA);
    }
}
