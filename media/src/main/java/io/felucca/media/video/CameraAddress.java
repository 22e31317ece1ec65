package io.felucca.media.video;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A camera's URL. It prints as the scheme, host and port alone, since cameras take passwords in paths and queries too. */
final class CameraAddress {
    private static final Pattern ANY = Pattern.compile("(?s)\\s*[a-zA-Z][a-zA-Z0-9+.-]+://.*");
    private static final Pattern CAMERA = Pattern.compile("(?i)(?<scheme>rtsps?|https?)://(?:[^\\s/?#]*@)?"
            + "(?<host>[\\w.-]+|\\[[0-9a-f:.]+])(?<port>:\\d{1,5})?(?<rest>[/?]\\S*)?");

    private final String url;
    private final String shown;

    private CameraAddress(String url, String shown) {
        this.url = url;
        this.shown = shown;
    }

    static boolean isAddress(String text) {
        return ANY.matcher(text).matches();
    }

    static CameraAddress parse(String text) {
        Matcher parts = CAMERA.matcher(text.strip());
        // An @ after the host may be the end of a password that has a slash in it.
        if (!parts.matches() || String.valueOf(parts.group("rest")).contains("@")) {
            throw new FeluccaException(
                    SqlState.BAD_OPTION,
                    "a camera's address is rtsp://, rtsps://, http:// or https://, then [user:password@]host[:port] and a"
                            + " path. Write a space, /, ? or # in a password, or @ in a path, as %20, %2F, %3F, %23 or"
                            + " %40.");
        }
        String scheme = parts.group("scheme").toLowerCase(Locale.ROOT);
        return new CameraAddress(
                scheme + parts.group().substring(scheme.length()),
                scheme + "://" + parts.group("host") + (parts.group("port") == null ? "" : parts.group("port")));
    }

    String withSecrets() {
        return url;
    }

    @Override
    public String toString() {
        return shown;
    }
}
