package io.felucca.media;

import io.felucca.api.FeluccaException;
import io.felucca.api.Field;
import io.felucca.api.SqlState;
import io.felucca.api.Type;
import java.util.Locale;

/** The columns that the images connector offers. */
enum ImageColumn {
    FRAME_NO,
    TS,
    PATH,
    NAME,
    FOLDER,
    IMAGE;

    private Type type() {
        return switch (this) {
            case FRAME_NO -> Type.BIGINT;
            case TS -> Type.TIMESTAMP;
            case PATH, NAME, FOLDER -> Type.VARCHAR;
            case IMAGE -> ImageType.TYPE;
        };
    }

    Field field() {
        return new Field(name().toLowerCase(Locale.ROOT), type(), false);
    }

    /** The column that a declared one stands for. */
    static ImageColumn of(Field declared) {
        String name = declared.name().equalsIgnoreCase("frame") ? IMAGE.name() : declared.name();
        for (ImageColumn column : values()) {
            if (column.name().equalsIgnoreCase(name)) {
                if (!column.fits(declared.type())) {
                    throw new FeluccaException(
                            SqlState.BAD_SQL,
                            "the images connector gives " + declared.name() + " as " + column.type() + ", not as "
                                    + declared.type());
                }
                return column;
            }
        }
        throw new FeluccaException(
                SqlState.NOT_FOUND,
                "the images connector has no column " + declared.name()
                        + ". Its columns are frame_no, ts, path, name, folder and image (or frame).");
    }

    private boolean fits(Type declared) {
        return switch (this) {
            case FRAME_NO -> declared.isInteger();
            case TS -> declared.equals(type()) || declared.equals(Type.BIGINT);
            case PATH, NAME, FOLDER -> declared.kind() == Type.Kind.VARCHAR;
            case IMAGE -> declared.equals(type());
        };
    }
}
