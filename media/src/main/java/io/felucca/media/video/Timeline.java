package io.felucca.media.video;

import org.bytedeco.ffmpeg.avformat.AVStream;
import org.bytedeco.ffmpeg.avutil.AVRational;
import org.bytedeco.ffmpeg.global.avutil;

/** Gives frames times that start at 0 and never fall, even if their stamps are missing or start again. */
final class Timeline {
    private static final double DEFAULT_RATE = 25;
    private static final double HIGHEST_RATE = 1000;

    /** A longer leap, in seconds, is a fault in the stamps. */
    private static final double LONGEST_GAP = 366 * 86_400;

    private final double tick;
    private final double interval;
    private double origin = Double.NaN;
    private double last = Double.NaN;
    private double expected;

    Timeline(AVStream stream) {
        tick = number(stream.time_base());
        double rate = number(stream.avg_frame_rate());
        rate = isPlausible(rate) ? rate : number(stream.r_frame_rate());
        interval = 1 / (isPlausible(rate) ? rate : DEFAULT_RATE);
    }

    /** The seconds in one unit of a stamp. */
    double tick() {
        return tick;
    }

    /** How long a frame shows, given the duration that it claims, if any. */
    double seconds(long duration) {
        return duration > 0 ? duration * tick : interval;
    }

    /** The time of the next frame, which has this stamp and duration. */
    long millis(long stamp, long duration) {
        double seconds = expected;
        if (stamp != avutil.AV_NOPTS_VALUE) {
            seconds = stamp * tick - origin;
            if (!(seconds >= last && seconds < last + LONGEST_GAP)) {
                origin = stamp * tick - expected;
                seconds = expected;
            }
        }
        last = seconds;
        expected = seconds + Math.min(seconds(duration), LONGEST_GAP);
        return Math.round(1000 * seconds);
    }

    private static boolean isPlausible(double rate) {
        return rate > 0 && rate < HIGHEST_RATE;
    }

    private static double number(AVRational ratio) {
        return (double) ratio.num() / ratio.den();
    }
}
