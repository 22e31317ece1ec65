package io.felucca.acceptance.video;

import java.awt.image.BufferedImage;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.Writer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.imageio.ImageIO;

/** A camera on the loopback interface, which speaks HTTP or RTSP and sends only when its test says so. */
final class FakeCamera implements AutoCloseable {
    static final String PASSWORD = "hunter2";

    private static final String LOGIN =
            "Basic " + Base64.getEncoder().encodeToString(("ann:" + PASSWORD).getBytes(StandardCharsets.UTF_8));
    private static final String DESCRIPTION = """
            v=0
            o=- 0 0 IN IP4 127.0.0.1
            s=door
            t=0 0
            m=video 0 RTP/AVP 96
            a=rtpmap:96 H264/90000
            a=fmtp:96 packetization-mode=1
            a=control:track
            """;

    private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));

    FakeCamera() throws IOException {
        server.setSoTimeout(30_000);
    }

    String url(String scheme) {
        return scheme + "://ann:" + PASSWORD + "@127.0.0.1:" + server.getLocalPort() + "/live?pwd=" + PASSWORD;
    }

    /** Waits for a connection that has the password and asks for the video. */
    Viewer accept(String contentType) throws IOException {
        while (true) {
            Viewer viewer = new Viewer(server.accept());
            if (viewer.greet(contentType)) {
                return viewer;
            }
            viewer.close();
        }
    }

    Viewer accept() throws IOException {
        return accept("multipart/x-mixed-replace; boundary=frame");
    }

    @Override
    public void close() throws IOException {
        server.close();
    }

    static final class Viewer implements AutoCloseable {
        private final Socket socket;
        private final BufferedReader in;
        private final OutputStream out;

        private Viewer(Socket socket) throws IOException {
            this.socket = socket;
            socket.setSoTimeout(30_000);
            this.in = new BufferedReader(new InputStreamReader(socket.getInputStream(), StandardCharsets.ISO_8859_1));
            this.out = socket.getOutputStream();
        }

        private boolean greet(String contentType) throws IOException {
            for (String request = in.readLine(); request != null; request = in.readLine()) {
                Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
                for (String line = in.readLine(); line != null && !line.isEmpty(); line = in.readLine()) {
                    headers.put(line.split(":", 2)[0], line.split(":", 2)[1].strip());
                }
                boolean http = request.startsWith("GET");
                String start = http ? "HTTP/1.0 %s\r\n" : "RTSP/1.0 %s\r\nCSeq: " + headers.get("CSeq") + "\r\n";
                if (!LOGIN.equals(headers.get("Authorization"))) {
                    write(start.formatted("401 Unauthorized") + "WWW-Authenticate: Basic realm=\"door\"\r\n\r\n");
                    continue;
                }
                write(start.formatted("200 OK")
                        + switch (request.split(" ", 2)[0]) {
                            case "GET" -> "Content-Type: " + contentType + "\r\n\r\n";
                            case "DESCRIBE" -> "Content-Length: " + DESCRIPTION.length() + "\r\n\r\n" + DESCRIPTION;
                            case "SETUP" -> "Session: 1\r\nTransport: RTP/AVP/TCP;unicast;interleaved=0-1\r\n\r\n";
                            default -> "\r\n";
                        });
                if (http || request.startsWith("PLAY")) {
                    return true;
                }
            }
            return false;
        }

        void sendJpegs(List<BufferedImage> frames) throws IOException {
            for (BufferedImage frame : frames) {
                ByteArrayOutputStream jpeg = new ByteArrayOutputStream();
                ImageIO.write(frame, "jpg", jpeg);
                write("--frame\r\nContent-Type: image/jpeg\r\nContent-Length: " + jpeg.size() + "\r\n\r\n");
                jpeg.writeTo(out);
                write("\r\n");
            }
        }

        /** Sends a raw H.264 stream of one slice to a frame, at 10 frames a second, with each unit in one RTP packet. */
        void sendRtp(byte[] h264) throws IOException {
            int sequence = 0;
            int frame = 0;
            for (String text : new String(h264, StandardCharsets.ISO_8859_1).split("\\x00{2,3}\\x01", -1)) {
                byte[] unit = text.getBytes(StandardCharsets.ISO_8859_1);
                if (unit.length > 0) {
                    boolean slice = (unit[0] & 0x1F) <= 5;
                    ByteBuffer packet = ByteBuffer.allocate(16 + unit.length);
                    packet.put((byte) '$').put((byte) 0).putShort((short) (12 + unit.length));
                    packet.put((byte) 0x80).put((byte) (slice ? 0x80 | 96 : 96)).putShort((short) ++sequence);
                    out.write(packet.putInt(1000 + 9000 * frame)
                            .putInt(1)
                            .put(unit)
                            .array());
                    frame += slice ? 1 : 0;
                }
            }
        }

        void send(byte[] bytes) throws IOException {
            out.write(bytes);
        }

        /** Returns once the other side has hung up. */
        void awaitEnd() throws IOException {
            try {
                in.transferTo(Writer.nullWriter());
            } catch (SocketException e) {
                // It resets the connection if it has left something unread.
            }
        }

        private void write(String text) throws IOException {
            out.write(text.getBytes(StandardCharsets.ISO_8859_1));
        }

        @Override
        public void close() throws IOException {
            socket.close();
        }
    }
}
