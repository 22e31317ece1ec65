package io.felucca.media.video;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A group of pictures: the packets from a key frame on, which its frames hold in place of their pixels. Packets are
 * numbered through the whole video. One thread adds them while others may read.
 */
final class Group {
    private final Track track;
    private final long first;
    private final List<byte[]> packets = new ArrayList<>();
    private long bytes;

    Group(Track track, long first) {
        this.track = track;
        this.first = first;
    }

    Track track() {
        return track;
    }

    long first() {
        return first;
    }

    synchronized int size() {
        return packets.size();
    }

    synchronized long bytes() {
        return bytes;
    }

    synchronized void add(byte[] packet) {
        packets.add(packet);
        bytes += packet.length;
    }

    /** Null if it has not come, or belongs to another group. */
    synchronized byte @Nullable [] packet(long number) {
        return number < first || number >= first + packets.size() ? null : packets.get((int) (number - first));
    }

    /** The next group, which begins with one of these packets. Those after it have come early, and belong to both. */
    synchronized Group from(long number) {
        Group next = new Group(track, number);
        packets.subList((int) (number - first), packets.size()).forEach(next::add);
        return next;
    }
}
